from account import Account

account = Account()
assert account.withdraw()
assert not account.withdraw()
