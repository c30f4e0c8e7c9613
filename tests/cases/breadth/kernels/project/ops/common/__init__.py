from .scale import *
from .shift import *
