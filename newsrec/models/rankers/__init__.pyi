from .registry import RANKERS as RANKERS
