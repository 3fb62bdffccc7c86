"""The quickest drive between two towns for a car that must stop to charge. Costs are minutes.

ferryman solve examples/electric_route.py
"""

ROADS = {  # kilometres, minutes
    ("Ashby", "Brook"): (120, 70),
    ("Ashby", "Cross"): (80, 75),
    ("Brook", "Cross"): (50, 40),
    ("Brook", "Dale"): (140, 80),
    ("Cross", "Dale"): (110, 100),
    ("Cross", "Eden"): (90, 85),
    ("Dale", "Ferry"): (100, 60),
    ("Eden", "Ferry"): (130, 110),
}
CHARGERS = {"Brook": 25, "Dale": 15, "Eden": 10}  # minutes for each 50 km of range
FULL = 200

start = ("Ashby", FULL)


def moves(car):
    town, charge = car
    if town in CHARGERS and charge < FULL:
        yield "charge", (town, min(FULL, charge + 50)), CHARGERS[town]
    for (a, b), (kilometres, minutes) in ROADS.items():
        if town in (a, b) and kilometres <= charge:
            there = b if town == a else a
            yield f"drive to {there}", (there, charge - kilometres), minutes


def goal(car):
    return car[0] == "Ferry"


def show(car):
    return f"{car[0]}, {car[1]} km left"
