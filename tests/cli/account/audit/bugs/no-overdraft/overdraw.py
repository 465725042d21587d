import sys
import threading

from account import Account

account = Account()
if "funded" in sys.argv:
    account.balance = 2
threads = [threading.Thread(target=account.withdraw, name=name) for name in ("t1", "t2")]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
if account.balance < 0:
    sys.exit("the account is overdrawn")
