package dev.ora2cass.history;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;

/**
 * What format 1 of {@code ora2cass_runs} says of a table. It kept no digest, so it serves only
 * until a run has taken a {@link Baseline}. Its rows are never changed.
 *
 * @param runs those that wrote to this very table since it was last truncated, oldest first
 */
public record FormatOne(List<Run> runs) {
  /**
   * One {@code migrate}.
   *
   * @param fillTime a second write time or, if it is the later one, the end of a range of them
   * @param whole whether the table lacked none of the source's {@code rows} at its end
   */
  public record Run(
      long writeTime,
      long fillTime,
      UUID tableId,
      boolean loading,
      boolean finished,
      boolean whole,
      long rows) {
    long lastTime() {
      return Math.max(writeTime, fillTime);
    }
  }

  /** Where its runs are. A row of a later format there makes that version refuse the table. */
  static RecordStore.Key key(String table) {
    return new RecordStore.Key(table, "run");
  }

  public Set<Long> writeTimes() {
    return runs.stream()
        .flatMapToLong(
            run ->
                LongStream.concat(
                    LongStream.of(run.fillTime),
                    LongStream.rangeClosed(run.writeTime, run.lastTime())))
        .boxed()
        .collect(toSet());
  }

  /** The rows that the last complete run left, or -1 if there was none. */
  public long rows() {
    return runs.stream()
        .filter(Run::whole)
        .mapToLong(Run::rows)
        .reduce(-1, (earlier, later) -> later);
  }

  long lastTime() {
    return runs.stream().mapToLong(Run::lastTime).max().orElse(0);
  }

  boolean isInterruptedLoad() {
    Run last = runs.get(runs.size() - 1);
    return last.loading && !last.finished;
  }
}
