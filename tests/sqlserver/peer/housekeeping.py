"""Respells the procedural T-SQL around dbt-sqlserver's work, which the stand-in cannot run.

No rule may change what a statement does to a table, a view or their rows: that is what is compared.
"""

import re

STRING = r"'(?:[^']|'')*'"
RULES = [
    # A label for the server's monitor.
    (r"OPTION \(LABEL = '+[\w-]+'+\)", ""),
    # A schema is made under a lock, and one thread needs none.
    (
        rf"DECLARE @dbt_schema_lock.*?(IF NOT EXISTS .*?)BEGIN\s+(EXEC\({STRING}\)).*@LockOwner = 'Session';",
        r"\1 \2;",
    ),
    # The variable that holds a schema's id.
    (r"declare @schema_id int = (.*?);(.*)", lambda found: found[2].replace("@schema_id", found[1])),
    # Whether a view may be left alone. With no answer it is replaced.
    (r"declare @dbt_sqlserver_skip_check_body.*", "select 1 as definition where 1 = 0"),
    # Which indexes a kept table has, in case its `indexes` have changed. No model has that config.
    (r"select\s+i\.\[name\] as \[name\].*", "select 1 as name where 1 = 0"),
    # A table that was just made has no columnstore to drop first.
    (r"if EXISTS \(\s*SELECT \*\s+FROM sys\.indexes.*?DROP index \S+", ""),
    # The stand-in needs a semicolon between statements.
    (rf"EXEC\({STRING}\)|{STRING}", lambda found: found[0] + ";" * found[0].startswith("EXEC")),
]


def for_stand_in(batch):
    for pattern, replacement in RULES:
        batch = re.sub(pattern, replacement, batch, flags=re.DOTALL)
    return batch
