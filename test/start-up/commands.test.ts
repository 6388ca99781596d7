import { testEdits } from "../support/edits";
import { python } from "../support/tools";

const testOf = (library) => ({
  bystander: "test_one.py::test_one",
  command: (context) => [python(context, [library]), "-c", "import test_one; test_one.test_one()"],
});
const invoking = (library) => `from ${library}.testing import CliRunner
from tool import cli
def test_one(): assert CliRunner().invoke(cli, ["one"]).output == "one\\n"
`;

const signature = (parameters) => ["tool.py", "size: int = 1", parameters];

testEdits("Typer", {
  ...testOf("typer"),
  files: {
    "test_one.py": invoking("typer"),
    "tool.py": `import enum
from pathlib import Path
from typing import Annotated, Optional
import typer
cli = typer.Typer()
class Colour(enum.Enum):
    RED = "red"
class Plain: pass
@cli.command()
def one(): print("one")
@cli.command()
def two(size: int = 1): pass
`,
  },
  harmless: [
    signature("name: str, colour: Colour = Colour.RED, loud: bool = False, size: int | None = None"),
    signature('out: Annotated[Optional[Path], typer.Option("--out", "-o", help="Where to")] = None'),
    signature("tags: list[str] = typer.Option([])"),
  ],
  fatal: [
    signature("size: dict"),
    signature("size: int | str"),
    signature("size: Plain"),
    signature("size: Annotated[int, typer.Option(3)] = 1"),
    signature('size: int = typer.Option(1, hlp="Size")'),
  ],
});

const option = (decorator) => ["tool.py", 'click.option("--size", default=1)', decorator];

testEdits("Click", {
  ...testOf("click"),
  files: {
    "test_one.py": invoking("click"),
    "tool.py": `import click
@click.group()
def cli(): pass
@cli.command()
def one(): print("one")
@cli.command()
@click.option("--size", default=1)
def two(**given): pass
`,
  },
  harmless: [
    option('click.option("--size", "-s", type=int, default=3, help="Size", show_default=True)'),
    option('click.option("--colour", type=click.Choice(["red", "blue"]))'),
    option('click.argument("source", type=click.Path(exists=True))'),
    option("click.pass_context"),
  ],
  fatal: [
    option('click.option("--size", defalt=1)'),
    option("click.option()"),
    option('click.option("size", "width")'),
    option('click.option("--colour", type=click.Choice())'),
    option('click.option("--loud", count=True, is_flag=True)'),
    option('click.argument("one", "other")'),
    option('click.opton("--size")'),
  ],
});

testEdits("Celery", {
  ...testOf("celery"),
  files: {
    "test_one.py": "from tasks import one\ndef test_one(): assert one() == 1\n",
    "tasks.py": `from celery import Celery
app = Celery("shop")
def limit(): return 3
@app.task
def one(): return 1
@app.task(time_limit=limit())
def two(): return 2
`,
  },
  harmless: [["tasks.py", "limit())", "limit(), max_retries=2)"]],
  fatal: [
    ["tasks.py", "time_limit=limit()", '"two"'],
    ["tasks.py", "return 3", "raise KeyError"],
  ],
});
