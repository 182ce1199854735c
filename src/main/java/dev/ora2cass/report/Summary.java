package dev.ora2cass.report;

import static java.util.stream.Collectors.joining;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.model.Words;
import dev.ora2cass.pipeline.Folder;
import dev.ora2cass.report.Excerpt.Cell;
import dev.ora2cass.report.Excerpt.Reason;
import dev.ora2cass.report.Excerpt.Row;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run in a few lines, for the terminal. The verdict is last, where the eye lands. */
public final class Summary {
  /** Details of more tables than this are left to the report. */
  private static final int FEW_TABLES = 3;

  private static final int DIFFERENCES_PER_SORT = 3;
  private static final int LINE_LENGTH = 240;

  private final RunResult run;
  private final Figures figures;
  private final PrintWriter out;

  private Summary(RunResult run, PrintWriter out) {
    this.run = run;
    this.figures = new Figures(run);
    this.out = out;
  }

  public static void print(RunResult run, Folder reports, PrintWriter out) {
    Summary summary = new Summary(run, out);
    if (run.mode() == RunResult.Mode.DRY_RUN) {
      summary.paragraph(summary.cql());
      summary.paragraph(summary.sizes());
    }
    summary.paragraph(summary.counts());
    summary.differences();
    run.tables().forEach(table -> summary.paragraph(remarks(table)));
    out.println(Verdict.of(run).sentence());
    if (run.stopped() != null) {
      out.println(Words.prose(run.stopped()));
    }
    out.println("Report: " + reports.pathOf(Reports.PAGE));
  }

  private void paragraph(List<String> lines) {
    if (!lines.isEmpty()) {
      lines.stream().flatMap(String::lines).map(Words::visible).forEach(out::println);
      out.println();
    }
  }

  private List<String> cql() {
    List<TableResult> absent = run.tables().stream().filter(t -> !t.cql().isEmpty()).toList();
    List<String> all = statements(absent);
    List<String> shown = absent.size() > FEW_TABLES ? statements(absent.subList(0, 1)) : all;
    List<String> lines = new ArrayList<>();
    if (!all.isEmpty()) {
      lines.add("-- migrate would run:");
      lines.addAll(shown);
    }
    if (shown.size() < all.size()) {
      lines.add("-- and " + more(all.size() - shown.size(), "statement") + ", in the report");
    }
    return lines;
  }

  /** Tables can share a type. */
  private static List<String> statements(List<TableResult> tables) {
    return tables.stream().flatMap(table -> table.cql().stream()).distinct().toList();
  }

  private List<String> sizes() {
    List<TableResult> tables =
        run.tables().stream()
            .filter(figures::hasSizes)
            .sorted(Comparator.comparingLong(table -> -Spread.bytes(table.sizes()).max()))
            .toList();
    if (tables.isEmpty()) {
      return List.of();
    }
    List<List<String>> grid = new ArrayList<>();
    grid.add(
        List.of(
            "partition sizes",
            "rows: median",
            "p99",
            "largest",
            "bytes: median",
            "p99",
            "largest"));
    for (TableResult table : tables.subList(0, Math.min(FEW_TABLES, tables.size()))) {
      grid.add(
          row(
              table.table().name(),
              Stream.of(Spread.rows(table.sizes()), Spread.bytes(table.sizes()))
                  .flatMap(spread -> spread.inWords().stream())));
    }
    List<String> lines = aligned(grid);
    if (tables.size() > FEW_TABLES) {
      lines.add("and " + more(tables.size() - FEW_TABLES, "table") + ", in the report");
    }
    return lines;
  }

  private List<String> counts() {
    List<Count> columns = figures.columns();
    List<List<String>> grid = new ArrayList<>();
    grid.add(row("table", columns.stream().map(Words::label)));
    for (TableResult table : run.tables()) {
      grid.add(
          row(
              table.table().name(),
              columns.stream().map(count -> Words.measured(figures.count(table, count)))));
    }
    return aligned(grid);
  }

  private static List<String> row(String name, Stream<String> numbers) {
    return Stream.concat(Stream.of(name), numbers).toList();
  }

  /** The first column to the left, and the others to the right. */
  private static List<String> aligned(List<List<String>> grid) {
    int[] widths =
        IntStream.range(0, grid.get(0).size())
            .map(i -> grid.stream().mapToInt(row -> row.get(i).length()).max().orElse(0))
            .toArray();
    List<String> lines = new ArrayList<>();
    for (List<String> row : grid) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.append(i == 0 ? row.get(i) + padding : "  " + padding + row.get(i));
      }
      lines.add(line.toString());
    }
    return lines;
  }

  /** An empty table's differences say nothing that its counts do not. */
  private void differences() {
    List<TableResult> tables =
        run.tables().stream()
            .filter(table -> !table.wasEmpty() && Figures.differences(table) > 0)
            .sorted(Comparator.comparing(TableResult::isClean))
            .toList();
    int perSort = tables.size() == 1 ? DIFFERENCES_PER_SORT : 1;
    tables.stream().limit(FEW_TABLES).forEach(table -> paragraph(diff(table, perSort)));
    if (tables.size() > FEW_TABLES) {
      paragraph(
          List.of(
              "Differences in "
                  + more(tables.size() - FEW_TABLES, "table")
                  + " are in diff.jsonl."));
    }
  }

  /** The patch that would turn the target into the source. */
  private static List<String> diff(TableResult table, int perSort) {
    String name = table.table().name();
    List<String> lines = new ArrayList<>(List.of("--- target " + name, "+++ source " + name));
    List<Row> rows = Excerpt.differences(table, perSort);
    for (Row row : rows) {
      lines.add("@@ " + Words.cut(row.key(), LINE_LENGTH) + " @@ " + row.label());
      if (row.inTarget() && !row.cells().isEmpty()) {
        lines.add("- " + side(row, Cell::target));
      }
      if (row.inSource() && !row.cells().isEmpty()) {
        lines.add("+ " + side(row, Cell::source));
      }
    }
    if (table.unlisted() > 0) {
      lines.add(Words.count(table.unlisted(), "missing row") + ", too many to list");
    }
    long left = Figures.differences(table) - table.unlisted() - rows.size();
    if (left > 0) {
      lines.add("and " + more(left, "difference") + ", in diff.jsonl");
    }
    return lines;
  }

  private static String side(Row row, Function<Cell, @Nullable String> value) {
    return Words.cut(
        row.cells().stream()
            .map(cell -> cell.column() + "=" + value.apply(cell))
            .collect(joining(", ")),
        LINE_LENGTH);
  }

  private static List<String> remarks(TableResult table) {
    List<String> lines = new ArrayList<>();
    for (Reason reason : Excerpt.rejects(table, 1)) {
      String example = Words.cut(reason.examples.get(0), LINE_LENGTH);
      lines.add(
          remark(Words.number(reason.rows) + " rejected", reason.text + "\nsuch as " + example));
    }
    Figures.notes(table).forEach(note -> lines.add(remark("Note", note)));
    table.advice().forEach(advice -> lines.add(remark("Advice", advice)));
    table
        .answers()
        .forEach(answer -> lines.add(remark("Query " + answer.query(), Words.answer(answer))));
    if (!lines.isEmpty()) {
      lines.add(0, table.table().name());
    }
    return lines;
  }

  private static String remark(String label, String text) {
    return "  " + label + ": " + text.replace("\n", "\n    ");
  }

  private static String more(long number, String noun) {
    return Words.count(number, "more " + noun);
  }
}
