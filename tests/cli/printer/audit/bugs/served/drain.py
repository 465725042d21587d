import sys
import time

from printer import Printer

printer = Printer()
printer.submit()
printer.submit()
if "calm" not in sys.argv:
    printer.abort()
while printer.waiting:
    if printer.busy:
        printer.finish()
    time.sleep(0.01)
