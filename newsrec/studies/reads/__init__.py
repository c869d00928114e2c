"""Srinawakoon and Suteeparuk's "Predicting Preferences": which stories will a reader open in the next few days?"""
