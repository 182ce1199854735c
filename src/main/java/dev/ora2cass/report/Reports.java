package dev.ora2cass.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ora2cass.model.Count;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.Json;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.model.Table;
import dev.ora2cass.model.TableResult;
import dev.ora2cass.model.Tuple;
import dev.ora2cass.pipeline.Folder;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files of a report. Their formats are in docs/reports.md. */
public final class Reports {
  static final String PAGE = "report.html";
  private static final String JSON = "report.json";

  /** The one line of diff.jsonl for missing rows that are too many to list. */
  record AllMissing(
      String table, String kind, long count, List<Map<String, @Nullable Object>> sample) {}

  private Reports() {}

  /**
   * Removes an earlier run's verdict, which must not pass for that of a run that fails to give one.
   */
  public static void clear(Folder folder) {
    folder.remove(JSON);
    folder.remove(PAGE);
  }

  /** Each file gets its name only when it is whole, and the verdict only when the evidence is. */
  public static void write(RunResult run, Folder folder) {
    write(
        folder,
        "rejects.jsonl",
        out -> run.tables().forEach(table -> table.rejects().forEach(reject -> line(out, reject))));
    write(folder, "diff.jsonl", out -> run.tables().forEach(table -> differences(table, out)));
    write(folder, PAGE, new Page(run)::write);
    write(folder, JSON, out -> line(out, ReportJson.of(run)));
  }

  private static void differences(TableResult result, PrintWriter out) {
    Table table = result.table();
    List<Map<String, @Nullable Object>> sample = new ArrayList<>();
    result
        .differences()
        .forEach(
            difference -> {
              Tuple row = difference.either();
              if (result.wasEmpty()) {
                sample.add(table.relationOf(row).plain(row, 0, row.size()));
              } else {
                Map<String, @Nullable Object> json = new DiffLine(table, difference).json();
                if (result.deletesSuspended() && difference.source() == null) {
                  json.put("suspended", true);
                }
                line(out, json);
              }
            });
    if (result.unlisted() > 0) {
      line(out, new AllMissing(table.name(), Count.MISSING.key(), result.unlisted(), sample));
    }
  }

  private static void line(PrintWriter out, Object value) {
    out.append(Json.write(value)).append('\n');
  }

  private static void write(Folder folder, String name, Consumer<PrintWriter> content) {
    String draft = "." + name + ".draft";
    PrintWriter out = new PrintWriter(folder.create(draft), false, UTF_8);
    try (out) {
      content.accept(out);
    }
    if (out.checkError()) {
      folder.remove(draft);
      throw Failure.stopped(
          "Cannot write " + folder.pathOf(name) + ". Check the free space there.");
    }
    folder.rename(draft, name);
  }
}
