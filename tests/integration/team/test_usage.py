from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from tests.support.spending import spend

ZONE = "Asia/Kathmandu"


def test_spending_is_told_by_the_days_of_the_offices_time_zone(team, office):
    today = datetime.now(ZoneInfo(ZONE)).replace(hour=0, minute=0, second=0, microsecond=0)
    midnight, second = today - timedelta(days=27), timedelta(seconds=1)
    spend(office, today - timedelta(days=29) - second, cost_usd=8)
    spend(office, midnight - second, cost_usd=1)
    spend(office, midnight, cost_usd=2, input_tokens=50)
    spend(office, midnight + second, input_tokens=300, cache_read_tokens=1000)
    spend(office, midnight + second, "lookup", is_background=False, cost_usd=4)

    with team.configured(time_zone=ZONE):
        days = office.get("/usage")["days"]

    eve, day = (moment.date().isoformat() for moment in (midnight - second, midnight))
    assert [each for each in days if each["day"] <= day] == [
        {"day": eve, "share": "background", "spent": {"usd": 1, "tokens": 0}},
        {"day": day, "share": "daily", "spent": {"usd": 4, "tokens": 0}},
        {"day": day, "share": "background", "spent": {"usd": 2, "tokens": 400}},
    ]
