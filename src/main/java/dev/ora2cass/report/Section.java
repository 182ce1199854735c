package dev.ora2cass.report;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.RunResult.Mode;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.model.Words;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table's part of the page, as {@code table.mustache} asks for it. */
record Section(RunResult run, TableResult result) {
  private static final int DIFFERENCES_PER_SORT = 10;
  private static final int SAMPLE_ROWS = 5;

  /** A part that can be folded away. */
  record Panel(String title, String caption, boolean open, List<?> rows) {}

  String name() {
    return result.table().name();
  }

  String keyspace() {
    return result.table().keyspace();
  }

  Item status() {
    if (result.failure() != null) {
      return new Item("status", "stopped", "warn");
    }
    return new Item(
        "status",
        Verdict.headline(run.mode(), result.isClean()),
        result.isClean() ? "good" : "bad");
  }

  List<String> notes() {
    return Figures.notes(result).stream().map(Words::prose).toList();
  }

  List<String> advice() {
    return result.advice().stream().map(Words::prose).toList();
  }

  boolean hasRemarks() {
    return !notes().isEmpty() || !advice().isEmpty();
  }

  List<Item> answers() {
    return result.answers().stream()
        .map(
            answer ->
                new Item(
                    Words.visible(answer.query()),
                    Words.prose(Words.answer(answer)),
                    answer.failure() != null ? "bad" : answer.samples() > 0 ? "good" : "quiet"))
        .toList();
  }

  Diagram diagram() {
    return Diagram.of(result.table());
  }

  List<Item> overview() {
    return items(new Figures(run).columns());
  }

  List<Item> counts() {
    return items(Arrays.asList(Count.values()));
  }

  private List<Item> items(List<Count> counts) {
    Figures figures = new Figures(run);
    return counts.stream().map(count -> Item.of(count, figures.count(result, count))).toList();
  }

  @Nullable Panel differences() {
    List<Excerpt.Row> rows =
        Excerpt.differences(result, result.wasEmpty() ? SAMPLE_ROWS : DIFFERENCES_PER_SORT);
    if (rows.isEmpty()) {
      return null;
    }
    long all = Figures.differences(result);
    String share = rows.size() + " of " + Words.number(all);
    if (result.wasEmpty()) {
      String caption = share + "; the table was absent or empty";
      return new Panel("Sample rows", caption, run.mode() == Mode.VERIFY, rows);
    }
    return new Panel(
        run.mode() == Mode.MIGRATE ? "Differences before the run" : "Differences",
        rows.size() < all
            ? share
                + (result.unlisted() > 0
                    ? "; diff.jsonl has all but the missing rows"
                    : "; diff.jsonl has them all")
            : Words.number(all),
        true,
        rows);
  }

  @Nullable Panel rejects() {
    List<Excerpt.Reason> reasons = Excerpt.rejects(result, SAMPLE_ROWS);
    String caption = "by reason, with examples; rejects.jsonl has them all";
    return reasons.isEmpty() ? null : new Panel("Rejects", caption, true, reasons);
  }

  @Nullable Panel sizes() {
    if (!new Figures(run).hasSizes(result)) {
      return null;
    }
    return new Panel(
        "Partition sizes",
        Words.count(result.sizes().partitions(), "partition") + ", as the source gives them",
        run.mode() == Mode.DRY_RUN,
        List.of(Chart.of(Spread.rows(result.sizes())), Chart.of(Spread.bytes(result.sizes()))));
  }

  @Nullable Panel cql() {
    boolean dry = run.mode() == Mode.DRY_RUN;
    List<String> statements = result.cql().stream().map(Words::prose).toList();
    return statements.isEmpty()
        ? null
        : new Panel("CQL", dry ? "that migrate would run" : "that was run", dry, statements);
  }
}
