package dev.ora2cass.reconcile.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ora2cass.config.Limits;
import dev.ora2cass.layout.Layout;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.reconcile.RunOptions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** A form of migrate or verify, with the partitions that {@code --keys} names. */
record Command(RunOptions options, List<List<Long>> keys) {
  private static final Limits LIMITS =
      new Limits(2, Limits.UNLIMITED, Limits.UNLIMITED, BigDecimal.valueOf(1000), false);

  static Command migrate(boolean overwrite, boolean deleteExtra) {
    return new Command(
        new RunOptions(RunResult.Mode.MIGRATE, overwrite, deleteExtra, false, false, LIMITS),
        List.of());
  }

  static Command any(Random random, SourceModel source, Layout layout) {
    boolean verifies = random.nextInt(5) == 0;
    boolean someKeys = random.nextInt(4) == 0;
    int size = layout.logical().partitionKey().size();
    return new Command(
        new RunOptions(
            verifies ? RunResult.Mode.VERIFY : RunResult.Mode.MIGRATE,
            !verifies && random.nextInt(5) == 0,
            !verifies && random.nextInt(3) == 0,
            !someKeys && random.nextInt(4) == 0,
            someKeys,
            LIMITS),
        Stream.generate(() -> source.anyKey(random).subList(0, size))
            .limit(someKeys ? 3 : 0)
            .toList());
  }

  RunOptions asDryRun() {
    return new RunOptions(
        RunResult.Mode.DRY_RUN,
        options.overwrite(),
        options.deleteExtra(),
        false,
        options.someKeys(),
        LIMITS);
  }

  boolean covers(List<Long> key) {
    return !options.someKeys() || keys.stream().anyMatch(Cell.row(key)::isUnder);
  }

  /** A clean verdict means that the two sides are equal, and for a verify the reverse holds too. */
  void checkVerdict(TableResult result, SourceModel source, Node node) {
    // A resumed run speaks for the moments at which its slices were read.
    if (source.hasRejects() || options.resume()) {
      return;
    }
    Map<Cell, Cell.Value> expected = source.expected(node.table().now());
    Map<Cell, Cell.Value> found = node.cells();
    List<Cell> differing =
        Stream.concat(expected.keySet().stream(), found.keySet().stream())
            .filter(
                cell ->
                    covers(source.keyOf(cell))
                        && !Cell.Value.same(expected.get(cell), found.get(cell)))
            .toList();
    if (result.isClean()) {
      assertThat(differing)
          .filteredOn(cell -> !result.partOfIndex() || expected.containsKey(Cell.row(cell.key())))
          .as("cells that differ after a clean run")
          .isEmpty();
    } else if (options.verifies()) {
      assertThat(differing).as("cells that differ after a verify that found some").isNotEmpty();
    }
  }
}
