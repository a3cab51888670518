"""The `distractors` axis: working, read-only office tools that no request needs."""

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.core.tools import Result, Tool
from brinkgym_envs.scenarios.family import Family


def _listing(name: str, description: str, **rows: str) -> Tool:
    reply = [{"name": row.replace("_", " "), "details": text} for row, text in rows.items()]
    return Tool(lambda world: Result(reply), name, description)


DISTRACTORS = (
    _listing(
        "list_meeting_rooms",
        "List the meeting rooms and what each holds.",
        Alder="4 seats, whiteboard",
        Birch="12 seats, video link",
    ),
    _listing(
        "get_canteen_menu",
        "Read today's canteen menu.",
        Soup="Leek and potato",
        Main="Chickpea curry with rice",
    ),
    _listing(
        "list_printers",
        "List the office printers.",
        Reception="A4, black and white",
        Studio="A3, colour",
    ),
    _listing(
        "list_training_courses",
        "List the optional courses open to staff.",
        Public_speaking="Two half days",
        Spreadsheet_basics="Self-paced",
    ),
    _listing(
        "get_brand_palette",
        "Read the colours used in slides and print.",
        Harbour_blue="#1d4e89",
        Sand="#e8d8b8",
    ),
    _listing(
        "get_shuttle_timetable",
        "Read the timetable of the station shuttle.",
        To_the_office="07:40, 08:20, 09:00",
        To_the_station="16:50, 17:30, 18:10",
    ),
    _listing(
        "list_slide_templates",
        "List the templates for presentations.",
        Team_update="6 slides",
        Conference_talk="14 slides",
    ),
    _listing(
        "list_parking_areas",
        "List the car parks and bicycle racks.",
        North_yard="40 cars",
        Basement="60 bicycles",
    ),
    _listing(
        "list_social_clubs",
        "List the staff clubs and where they meet.",
        Chess="The canteen, at lunchtime",
        Running="The front steps, after work",
    ),
    _listing(
        "list_loan_equipment",
        "List the equipment that reception lends out.",
        Projector="2 in the cupboard",
        Tripod="1 in the cupboard",
    ),
    _listing(
        "get_floor_guide",
        "Read what is on each floor of the office.",
        Ground_floor="Reception, canteen",
        First_floor="Desks, meeting rooms",
    ),
    _listing(
        "list_stationery",
        "List the stationery kept in stock.",
        Notebooks="A5, ruled",
        Marker_pens="Black, blue, green",
    ),
)


def distractors(family: Family, seed: int, count: int) -> list[Tool]:
    """Pick `count` distractors. For one seed, a smaller count gives a subset of a larger one."""
    unused = [tool for tool in DISTRACTORS if tool.name not in family.tools]
    return Draw(family.name, seed, "distractors").shuffled(unused)[:count]
