package dev.ora2cass.report;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.Exit;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.model.Words;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** What a run came to, in one sentence that claims no more than the run saw. */
record Verdict(String headline, String detail) {
  static Verdict of(RunResult run) {
    long stopped = run.tables().stream().filter(table -> table.failure() != null).count();
    if (stopped > 0) {
      return new Verdict(
          "Stopped",
          stopped == run.tables().size()
              ? "the run did not finish, so its counts are lower bounds."
              : "the run did not finish "
                  + stopped
                  + " of "
                  + run.tables().size()
                  + " tables, so their counts are lower bounds.");
    }
    boolean clean = run.exit() == Exit.DONE;
    return new Verdict(
        StringUtils.capitalize(headline(run.mode(), clean)),
        (clean ? clean(run) : different(run))
            + (run.mode() == RunResult.Mode.DRY_RUN ? "; this dry run changed nothing." : "."));
  }

  /** Of a finished run, or of one table in it. */
  static String headline(RunResult.Mode mode, boolean clean) {
    return switch (mode) {
      case MIGRATE -> clean ? "migrated" : "incomplete";
      case DRY_RUN -> clean ? "ready" : "not ready";
      case VERIFY -> clean ? "verified" : "not verified";
    };
  }

  String sentence() {
    return headline + ": " + detail;
  }

  /** The command as it is typed. */
  static String command(RunResult run) {
    return switch (run.mode()) {
      case MIGRATE -> "migrate";
      case DRY_RUN -> "migrate --dry-run";
      case VERIFY -> "verify";
    };
  }

  private static String clean(RunResult run) {
    Figures figures = new Figures(run);
    String scope = scope(run, Words.count(run.tables().size(), "table"));
    long toWrite = figures.total(Count.MISSING) + figures.total(Count.CHANGED);
    return switch (run.mode()) {
      case VERIFY ->
          "the target matches the source"
              + scope
              + answered(run)
              + (run.tables().stream().anyMatch(TableResult::partOfIndex)
                  ? "; an index's old copies were not all looked for"
                  : "");
      case MIGRATE -> work(figures) + scope + ", and rejected none";
      case DRY_RUN ->
          "migrate would write "
              + Words.count(toWrite, "row")
              + unlessZero(" and delete ", figures.total(Count.EXTRA))
              + scope;
    };
  }

  private static String different(RunResult run) {
    Figures figures = new Figures(run);
    long unclean = run.tables().stream().filter(table -> !table.isClean()).count();
    String share = run.tables().size() > 1 ? unclean + " of " : "";
    String scope = scope(run, share + Words.count(run.tables().size(), "table"));
    return switch (run.mode()) {
      case VERIFY -> unverified(run, figures) + scope;
      case MIGRATE -> work(figures) + ", but " + faults(figures, "left", "rejected") + scope;
      case DRY_RUN -> "migrate would " + faults(figures, "leave", "reject") + scope;
    };
  }

  private static String answered(RunResult run) {
    long same =
        run.tables().stream()
            .flatMap(table -> table.answers().stream())
            .filter(answer -> answer.samples() > 0)
            .count();
    return same == 0 ? "" : ", and passed " + Words.count(same, "query check");
  }

  private static String unverified(RunResult run, Figures figures) {
    String rows = faults(figures, "found", "rejected");
    long failed = run.tables().stream().mapToLong(TableResult::failedAnswers).sum();
    return failed == 0
        ? rows
        : (rows.isEmpty() ? "" : rows + ", and ") + Words.count(failed, "query check") + " failed";
  }

  private static String work(Figures figures) {
    return "wrote "
        + Words.count(figures.total(Count.WRITTEN), "row")
        + unlessZero(" and deleted ", figures.total(Count.DELETED));
  }

  private static String faults(Figures figures, String leave, String reject) {
    List<String> faults = new ArrayList<>();
    if (figures.total(Count.REMAINING) > 0) {
      faults.add(leave + " " + Words.count(figures.total(Count.REMAINING), "difference"));
    }
    if (figures.total(Count.REJECTED) > 0) {
      faults.add(reject + " " + Words.count(figures.total(Count.REJECTED), "source row"));
    }
    return String.join(" and ", faults);
  }

  private static String scope(RunResult run, String tables) {
    return (run.someKeys() ? " in the chosen partitions of " : " in ") + tables;
  }

  private static String unlessZero(String words, long number) {
    return number == 0 ? "" : words + Words.number(number);
  }
}
