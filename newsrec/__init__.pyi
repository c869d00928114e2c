from .errors import NewsrecError as NewsrecError
from .evaluation.comparison import compare as compare
from .limits import set_limits as set_limits
from .warehouse.runs import Run as Run
from .workbench.query import sql as sql
