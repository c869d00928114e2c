import typer

app = typer.Typer()
study = typer.Typer(help="Repeat a paper's experiments on your data, and store the run.", no_args_is_help=True)
app.add_typer(study, name="study")
