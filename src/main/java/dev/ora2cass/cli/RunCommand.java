package dev.ora2cass.cli;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.Exit;
import dev.ora2cass.model.Failure;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.run.Request;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code migrate} and {@code verify} share. */
abstract class RunCommand extends PipelineCommand {

  @Mixin TablesOption tables = new TablesOption();

  @Option(
      names = "--keys",
      paramLabel = "SELECT|@FILE",
      description =
          "Works only on the partitions whose keys a SELECT returns, or that a diff.jsonl lists.")
  @Nullable String keys;

  @Option(names = "--resume", description = "Skips the slices that an interrupted run finished.")
  boolean resume;

  @Mixin ReportOptions report = new ReportOptions();

  @Mixin BeamOptions beam = new BeamOptions();

  @Override
  void beforeReading() {
    report.clearEarlierVerdict();
  }

  Exit execute(
      RunResult.Mode mode,
      boolean overwrite,
      boolean deleteExtra,
      PipelineFile pipeline,
      Terminal terminal) {
    if (resume && (keys != null || mode == RunResult.Mode.DRY_RUN)) {
      throw Failure.mistake("--resume goes with neither --keys nor --dry-run. Leave one out.");
    }
    return report.run(
        new Request(
            mode,
            pipeline,
            tables.names,
            overwrite,
            deleteExtra,
            resume,
            keys,
            false,
            report.folder(mode.name())),
        beam,
        spec,
        terminal);
  }
}
