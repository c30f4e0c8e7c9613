from logging import debug

warn = filterwarnings = simplefilter = debug
