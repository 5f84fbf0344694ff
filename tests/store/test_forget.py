"""A forgotten user is in no file of the workspace."""

import json

import pytest

from aftertaste.errors import AftertasteError
from aftertaste.workspace import Workspace

SECRET = {"user": "quokka", "item": "p1", "stars": 1, "text": "The zarzuela was awful."}


def test_every_file_is_clean(workspace, made_up, tmp_path, decoded, texts):
    (tmp_path / "user.json").write_text(json.dumps({"user_id": "quokka", "review_count": 3}))
    rejected = SECRET | {"stars": "zarzuela"}
    workspace.build([SECRET, *made_up(25)], tmp_path / "user.json")
    workspace.build([rejected, *made_up(26)], labeller="stars")
    assert "quokka" in decoded(workspace.path)

    assert workspace.forget("quokka") == 1
    assert "quokka" not in decoded(workspace.path)
    assert "zarzuela" not in decoded(workspace.path)
    assert len(texts(workspace.path)) == 26
    assert workspace.build().analysed == 0


def test_a_mistyped_user_is_an_error(workspace):
    with pytest.raises(AftertasteError, match="no user 'U1'"):
        workspace.forget("U1")


def test_the_only_user(tmp_path, decoded, texts, made_up):
    workspace = Workspace(tmp_path / "w")
    workspace.build([SECRET])
    assert workspace.forget("quokka") == 1
    assert "zarzuela" not in decoded(workspace.path)
    assert texts(workspace.path) == []
    assert workspace.build(made_up(3)).reviews == 3


def test_damaged_analyses_do_not_stand_in_the_way(workspace, decoded, texts):
    workspace.build([SECRET, SECRET | {"user": "u1", "text": "Fine."}])
    for path in workspace.path.glob("analyses/*"):
        path.write_bytes(b"broken")
    with pytest.raises(AftertasteError, match="aftertaste build -w"):
        workspace.forget("quokka")
    assert "quokka" not in decoded(workspace.path)
    workspace.build()
    assert len(texts(workspace.path)) == 21
