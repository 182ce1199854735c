package dev.ora2cass.cli;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.Exit;
import java.nio.file.Path;
import picocli.CommandLine.Parameters;

/** A command whose first argument is a pipeline file. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class PipelineCommand extends BaseCommand {
  @Parameters(index = "0", paramLabel = "PIPELINE", description = "The pipeline file.")
  Path file;

  abstract Exit run(PipelineFile pipeline, Terminal terminal);

  /** What must happen even if the pipeline file cannot be read. */
  void beforeReading() {}

  @Override
  final Exit run(Terminal terminal) {
    beforeReading();
    return run(PipelineFile.read(file, terminal.environment()), terminal);
  }
}
