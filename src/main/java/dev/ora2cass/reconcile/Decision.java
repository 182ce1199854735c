package dev.ora2cass.reconcile;

import dev.ora2cass.history.Custody;
import dev.ora2cass.model.Count;
import dev.ora2cass.model.Counts;
import dev.ora2cass.model.Difference;
import dev.ora2cass.model.Words;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a run may write to a table. It is worked out from counts alone, before anything is written,
 * so a dry run comes to the same one.
 *
 * @param custody the table's, in the light of its differences
 * @param writes how many missing and changed rows are written
 * @param deletes how many extra rows are deleted
 * @param notes why the run holds back
 */
record Decision(
    Custody custody,
    boolean overwrites,
    long conflicts,
    long writes,
    long deletes,
    List<String> notes)
    implements Serializable {
  /**
   * What the decision rests on.
   *
   * @param found the differences, with {@code CONFLICTS} for those that write times show
   * @param otherWriter whether another writer shows in some other way
   * @param tableRows what a share in {@code limits.deletes} is a share of
   * @param leftovers whether the table was empty, so that a delete can hit only the run's own rows
   * @param partOfIndex whether this is an index under {@code --keys}
   */
  record Evidence(
      Custody custody,
      Counts found,
      boolean otherWriter,
      boolean unknownRejectedKey,
      long tableRows,
      boolean leftovers,
      boolean counters,
      boolean partOfIndex) {}

  static Decision of(Evidence evidence, RunOptions options) {
    Custody custody = custody(evidence);
    Counts found = evidence.found();
    long differing = found.get(Count.MISSING) + found.get(Count.CHANGED);
    long conflicts = custody.isShared() ? differing : found.get(Count.CONFLICTS);
    long extra = found.get(Count.EXTRA);
    boolean overwrites = options.overwrite();
    if (options.verifies()) {
      return new Decision(custody, false, conflicts, 0, 0, List.of());
    }
    if (custody.isShared() && differing > 0 && !overwrites) {
      String refusal =
          "Nothing %s written: %s. So %s missing or changed may be another writer's doing. If the source is right, run again with --overwrite."
              .formatted(
                  options.writes() ? "was" : "would be",
                  reason(custody),
                  Words.count(differing, "row") + (differing == 1 ? " that is" : " that are"));
      return new Decision(custody, false, conflicts, 0, 0, List.of(refusal));
    }
    List<String> notes = new ArrayList<>();
    Optional<String> kept = whyExtrasStay(evidence, options).filter(why -> extra > 0);
    kept.ifPresent(
        why -> notes.add("Rows that only the target has: " + Words.number(extra) + ". " + why));
    if (kept.isPresent() && evidence.partOfIndex()) {
      notes.add(
          "Under --keys, an index is mended only together with its deletes, since its old copies"
              + " could not be found by key afterwards.");
      return new Decision(custody, false, conflicts, 0, 0, notes);
    }
    if (custody == Custody.UNFINISHED && !overwrites && differing > 0) {
      notes.add(
          "An interrupted run is finished at its own write time, so whatever another writer has"
              + " written or deleted since then stays, as a conflict"
              + (options.writes() ? "" : ", and a dry run cannot see such deletes")
              + ". If the source is right, --overwrite replaces it.");
    }
    return new Decision(
        custody,
        overwrites,
        conflicts,
        overwrites ? differing : differing - conflicts,
        kept.isPresent() ? 0 : extra,
        notes);
  }

  /** One sign of another writer puts the whole table in doubt, unless old write times guard it. */
  private static Custody custody(Evidence evidence) {
    boolean seen = evidence.otherWriter() || evidence.found().get(Count.CONFLICTS) > 0;
    boolean doubted =
        switch (evidence.custody()) {
          case EXCLUSIVE, FORMAT_ONE -> seen;
          case UNFINISHED -> evidence.counters() && evidence.found().get(Count.CONFLICTS) > 0;
          default -> false;
        };
    return doubted ? Custody.SHARED : evidence.custody();
  }

  private static String reason(Custody custody) {
    return switch (custody) {
      case UNRECORDED -> "the table has rows that no record of ora2cass accounts for";
      case OTHER_SOURCE -> "the table was loaded from another address, user or schema";
      case ABANDONED ->
          "a run was interrupted longer ago than the table's gc_grace_seconds, and Cassandra may"
              + " have forgotten what was deleted since";
      default -> "the table is not as the last complete run left it";
    };
  }

  private static Optional<String> whyExtrasStay(Evidence evidence, RunOptions options) {
    long most = options.limits().deletesOf(evidence.tableRows());
    if (!evidence.leftovers() && !options.deleteExtra()) {
      return Optional.of("Run with --delete-extra to delete them.");
    }
    if (!evidence.leftovers() && evidence.unknownRejectedKey()) {
      return Optional.of(
          "They are not deleted, since any could be the copy of a rejected row whose key is not"
              + " known. Mend the rejects first.");
    }
    return !evidence.leftovers() && evidence.found().get(Count.EXTRA) > most
        ? Optional.of(
            "They are not deleted, since limits.deletes allows "
                + most
                + ". Check that the source is complete, then raise it.")
        : Optional.empty();
  }

  long mended() {
    return writes + deletes;
  }

  /** Whether a listed difference is one of those that are mended. A newer one never is. */
  boolean covers(Difference difference) {
    return switch (difference.standing()) {
      case PLAIN -> difference.source() == null ? deletes > 0 : writes > 0;
      case CONFLICT, IN_DOUBT -> overwrites;
      case NEWER, SETTLED -> false;
    };
  }
}
