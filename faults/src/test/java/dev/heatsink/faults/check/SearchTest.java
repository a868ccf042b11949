package dev.heatsink.faults.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heatsink.faults.history.Cell;
import dev.heatsink.faults.history.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Compares the checker with a search of all orders, on small random histories of one register. */
class SearchTest {
  private static final Cell CELL = Cell.of(Cell.Kind.REGISTER, "a", "", "");
  private static final int HISTORIES = 5000;

  private record Step(int session, boolean write, boolean known, long value, int from, int to) {}

  @Test
  void itAgreesWithTheSearch() {
    Random random = new Random(7);
    int linearizable = 0;
    for (int i = 0; i < HISTORIES; i++) {
      List<Step> steps = randomSteps(random);
      boolean expected = hasOrder(steps, 0);
      assertThat(story(steps).breaches().isEmpty()).as("%s", steps).isEqualTo(expected);
      linearizable += expected ? 1 : 0;
    }
    assertThat(linearizable).isBetween(HISTORIES / 5, HISTORIES * 4 / 5);
  }

  private static List<Step> randomSteps(Random random) {
    List<Step> steps = new ArrayList<>();
    for (int written = 0, from = 0; steps.size() < 7; from += random.nextInt(4)) {
      boolean write = random.nextInt(5) < 2;
      long value = write ? ++written : Math.max(0, written - random.nextInt(5) / 2);
      boolean known = !write || random.nextInt(4) > 0;
      steps.add(new Step(random.nextInt(3), write, known, value, from, from + random.nextInt(8)));
    }
    return steps;
  }

  private static Story story(List<Step> steps) {
    Story story = new Story();
    for (Step step : steps) {
      story.at("s" + step.session, step.from, step.to);
      if (!step.write) {
        story.read(CELL, step.value);
      } else if (step.known) {
        story.write(CELL, step.value);
      } else {
        story.write(CELL, step.value).ended(Result.Outcome.UNKNOWN);
      }
    }
    return story;
  }

  private static boolean hasOrder(List<Step> left, long value) {
    for (int i = 0; i < left.size(); i++) {
      Step next = left.get(i);
      boolean free =
          left.subList(0, i).stream()
              .noneMatch(one -> one.known && (one.to < next.from || one.session == next.session));
      List<Step> rest = new ArrayList<>(left);
      rest.remove(i);
      if (free && (next.write || next.value == value) && hasOrder(rest, next.value)) {
        return true;
      }
    }
    return left.isEmpty();
  }
}
