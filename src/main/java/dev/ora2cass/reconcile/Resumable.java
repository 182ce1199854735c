package dev.ora2cass.reconcile;

import dev.ora2cass.history.Resumption;
import dev.ora2cass.history.TableHistory;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Progress;
import dev.ora2cass.source.Snapshot;
import dev.ora2cass.source.Snapshots;
import dev.ora2cass.target.TargetTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table whose record has been read, and the rules for going on with an interrupted run. */
record Resumable(TablePlan plan, TargetTable target, TableHistory history) {
  /** The tables whose finished slices can be skipped. All of them are at one snapshot. */
  static Map<Resumable, Resumption> choose(
      List<Resumable> tables, RunOptions options, Snapshots source, long now, Progress progress) {
    Map<Resumable, Resumption> last = new HashMap<>();
    Set<Long> interrupted = new HashSet<>();
    for (Resumable table : tables) {
      table
          .history
          .resumption(options.verifies(), now)
          .ifPresent(
              resumption -> {
                last.put(table, resumption);
                if (options.verifies() || table.history.isUnfinished()) {
                  interrupted.add(resumption.run());
                }
              });
    }
    // A table that was loaded whole is skipped too, if another in its run was not.
    last.values().removeIf(resumption -> !interrupted.contains(resumption.run()));
    last.forEach(Resumable::refuseIfChanged);
    if (last.isEmpty()) {
      progress.say(
          "There is no interrupted "
              + (options.verifies() ? "verify" : "migrate")
              + " with slices to skip, so this run does everything.");
      return Map.of();
    }
    Snapshot old = new Snapshot(last.values().iterator().next().snapshot());
    last.entrySet()
        .removeIf(
            table -> options.writes() && !table.getKey().canSkip(table.getValue(), now, progress));
    // Another table would get old values at a new write time, which beats the application's.
    boolean shared = last.size() == tables.size() && interrupted.size() == 1;
    if (old.id() == null || last.isEmpty() || (shared && source.canStillRead(old))) {
      return last;
    }
    progress.say(
        (shared
                ? "The interrupted run's snapshot is gone"
                : "Not all these tables can go on at one snapshot")
            + ", so no slice is skipped: this run converges at a new snapshot. With 'snapshot:"
            + " slice', a load can always be resumed.");
    return Map.of();
  }

  private void refuseIfChanged(Resumption resumption) {
    String refusal =
        "Cannot resume on "
            + plan.table().cqlName()
            + ": %s since the interrupted run. Run without --resume, which compares everything.";
    if (!TableHistory.isSame(target.describe(), resumption.tableId(), resumption.run())) {
      throw Failure.mistake(refusal.formatted("the table was re-created or truncated"));
    }
    if (!resumption.signature().equals(plan.signature())) {
      throw Failure.mistake(refusal.formatted("its mapping or source has changed"));
    }
  }

  private boolean canSkip(Resumption load, long now, Progress progress) {
    String obstacle =
        plan.table().hasCounters()
            ? "what a counter holds is known only by reading it"
            : now - load.run() >= target.describe().grace()
                ? "the interrupted run is older than its gc_grace_seconds"
                : null;
    if (obstacle != null) {
      progress.say("No slice of " + plan.table().name() + " is skipped: " + obstacle + ".");
    }
    return obstacle == null;
  }
}
