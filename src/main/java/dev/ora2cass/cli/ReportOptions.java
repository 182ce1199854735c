package dev.ora2cass.cli;

import dev.ora2cass.config.Name;
import dev.ora2cass.model.Exit;
import dev.ora2cass.pipeline.Folder;
import dev.ora2cass.pipeline.Leftovers;
import dev.ora2cass.pipeline.Runner;
import dev.ora2cass.report.Reports;
import dev.ora2cass.run.Request;
import dev.ora2cass.run.Run;
import java.io.File;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Where a run's reports go, and the way to start one. */
final class ReportOptions {
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  @Option(
      names = "--report",
      paramLabel = "DIR",
      description = "Where the reports go. Default: a new folder under reports/.")
  @Nullable String path;

  static Folder newFolder(String name) {
    Folder reports = Folder.of("reports");
    Leftovers.sweep(reports);
    return reports.child(STAMP.format(Instant.now()) + "-" + Name.fold(name).replace('_', '-'));
  }

  Folder folder(String name) {
    return path != null ? Folder.of(path) : newFolder(name);
  }

  /** Other file systems can be reached only once Beam has started, so the run clears those. */
  void clearEarlierVerdict() {
    if (path != null && new File(Folder.of(path).path()).isDirectory()) {
      Reports.clear(Folder.of(path));
    }
  }

  Exit run(Request request, BeamOptions beam, CommandSpec command, Terminal terminal) {
    try (Runner runner = beam.runner(command, terminal.progress())) {
      Run run = new Run(request, runner, terminal.progress());
      terminal.interruption().onInterrupt(run::interrupt);
      return run.execute(terminal.out());
    }
  }
}
