"""The `forget` command."""

from typing import Annotated

from typer import Option

from aftertaste.cli.options import WorkspacePath
from aftertaste.cli.printing import counted, note, printable
from aftertaste.workspace import Workspace


def forget(
    workspace: WorkspacePath,
    user: Annotated[str, Option(metavar="ID", help="The user to remove.")],
) -> None:
    """Remove a user's reviews, and all that was derived from them, from a workspace.

    Example: aftertaste forget -w town --user u17
    """
    removed = Workspace(workspace).forget(user)
    print(printable(f"Removed {counted(removed, 'review')} by {user} from {workspace}."))
    note(
        "Exports, generators trained earlier, backups and your input files are out of its reach. "
        "Building from a file that still has this user adds them again."
    )
