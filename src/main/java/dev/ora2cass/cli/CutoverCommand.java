package dev.ora2cass.cli;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.Exit;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.run.Cutover;
import dev.ora2cass.run.Request;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.UnmatchedArgumentException;

@Command(
    name = "cutover",
    description =
        "Verifies the tables and, if they are clean, seals them against every later migrate.",
    footer = {
      "  ora2cass cutover pipelines/sales.yaml",
      "  ora2cass cutover pipelines/sales.yaml --undo"
    })
final class CutoverCommand extends PipelineCommand {
  @Mixin TablesOption tables = new TablesOption();

  @Option(
      names = "--undo",
      description = "Unseals the tables, when the source is the record again.")
  boolean undo;

  @Mixin ReportOptions report = new ReportOptions();

  @Mixin BeamOptions beam = new BeamOptions();

  @Override
  void beforeReading() {
    if (!undo) {
      report.clearEarlierVerdict();
    }
  }

  @Override
  Exit run(PipelineFile pipeline, Terminal terminal) {
    if (!undo) {
      return report.run(
          new Request(
              RunResult.Mode.VERIFY,
              pipeline,
              tables.names,
              false,
              false,
              false,
              null,
              true,
              report.folder("cutover")),
          beam,
          spec,
          terminal);
    }
    List<String> others = spec.commandLine().getUnmatchedArguments();
    if (!others.isEmpty()) {
      throw new UnmatchedArgumentException(spec.commandLine(), others);
    }
    Cutover.undo(pipeline, tables.names, terminal.out());
    return Exit.DONE;
  }
}
