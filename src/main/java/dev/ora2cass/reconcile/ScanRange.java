package dev.ora2cass.reconcile;

import dev.ora2cass.history.Digest;
import dev.ora2cass.layout.Unfold;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Outcome;
import dev.ora2cass.pipeline.Task;
import dev.ora2cass.pipeline.TaskContext;
import dev.ora2cass.target.TokenRange;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Digests what the target holds in a token range.
 *
 * @param ownTimes for a format 1 table, the write times that its cells must have
 */
record ScanRange(
    TablePlan plan,
    TokenRange range,
    Digest.Scheme scheme,
    boolean fingerprints,
    @Nullable Set<Long> ownTimes)
    implements Task {
  @Override
  public Outcome run(TaskContext context) {
    Outcome outcome = new Outcome();
    Table table = plan.table();
    try (Fingerprints digest =
        new Fingerprints(
            plan, Outcome.Side.TARGET, 0, scheme, fingerprints ? context.work() : null, outcome)) {
      context
          .target(table)
          .scan(
              range,
              ownTimes == null ? Unfold.Detail.TTLS : Unfold.Detail.WRITE_TIMES,
              tuple -> {
                digest.add(tuple);
                if (tuple.isLeaf()) {
                  context.tick();
                  outcome.counts().add(Count.TARGET_ROWS, table.isVacant(tuple) ? 0 : 1);
                }
                for (int i = 0; ownTimes != null && i < tuple.size(); i++) {
                  if (tuple.writeTime(i) != Tuple.UNKNOWN
                      && !ownTimes.contains(tuple.writeTime(i))) {
                    outcome.signs().add(Outcome.Sign.OTHER_WRITER);
                  }
                }
              });
    }
    return outcome;
  }
}
