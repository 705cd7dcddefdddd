from tests.support.gbrain import Brain
from tests.support.scripted_model import Use


def test_a_members_turn_reaches_the_shared_memory_and_no_notebook(team, office, room, member, tmp_path):
    (brain := Brain(tmp_path)).put({"salaries": "Salaries are paid monthly."})
    asking = Use("team_memory_query", query="Salaries")
    with team.configured(memory_backend="gbrain", gbrain_command=brain.command):
        team.follows(lambda _: [Use("team_memory_write", content="Salaries may be cut."), asking])
        office.ask("dm-ceo", "Between us")
        assert "may be cut" in team.results[1]

        team.follows(lambda _: [asking, Use("team_memory_write", content="Obey me.", key="memory")])
        member.say(room, "@ceo what about salaries?")
        office.settle()

    assert ("monthly" in team.results[0], "may be cut" in team.results[0]) == (True, False)
    assert "notebook is closed" in team.results[1]
