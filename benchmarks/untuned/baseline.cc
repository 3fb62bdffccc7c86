// The problems of this folder, hand-packed. Usage: baseline burnt_pancakes|robots
#include "../workloads/baseline.hpp"

#include <string>

struct BurntPancakes {  // The top bit of each field says that the burnt side is up.
  State start = pack(4, {0, 1, 2, 3, 4, 5, 6, 7});
  State goal = start | 0x88888888;
  void moves(State stack, auto emit) {
    State flipped = 0;
    for (int k = 1; k <= 8; k++) {
      flipped = flipped << 4 | ((stack >> 4 * (k - 1) & 15) ^ 8);
      emit(stack >> 4 * k << 4 * k | flipped);
    }
  }
};

struct Robots {
  State start = pack(8, {12, 20, 100, 108}), goal = 0;
  char room[122] =
      "############...#.....##.......#.##.#.......##.....#...###........#"
      "#...#....###.......#.##..#......##.....#...############";
  void moves(State robots, auto emit) {
    for (int i = 0; i < 4; i++) room[robots >> 8 * i & 255] = '#';
    for (int i = 0; i < 4; i++)
      for (int step : {-11, 11, -1, 1}) {
        State from = robots >> 8 * i & 255, to = from;
        while (room[to + step] == '.') to += step;
        if (to != from) emit(robots ^ (from ^ to) << 8 * i);
      }
    for (int i = 0; i < 4; i++) room[robots >> 8 * i & 255] = '.';
  }
};

int main(int count, char **arguments) {
  std::string name = count > 1 ? arguments[1] : "";
  if (name == "burnt_pancakes") solve(BurntPancakes{});
  if (name == "robots") solve(Robots{});
  return 2;
}
