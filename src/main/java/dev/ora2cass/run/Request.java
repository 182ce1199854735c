package dev.ora2cass.run;

import dev.ora2cass.config.PipelineFile;
import dev.ora2cass.model.RunResult;
import dev.ora2cass.pipeline.Folder;
import dev.ora2cass.reconcile.RunOptions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user asked a run to do.
 *
 * @param tables the tables to work on; none means all
 * @param keys a SELECT, or {@code @} and a diff.jsonl, that names the only partitions to work on
 * @param seals whether this is the verify of a {@code cutover}, which seals the tables if it is
 *     clean
 */
public record Request(
    RunResult.Mode mode,
    PipelineFile pipeline,
    List<String> tables,
    boolean overwrite,
    boolean deleteExtra,
    boolean resume,
    @Nullable String keys,
    boolean seals,
    Folder reports) {
  RunOptions options() {
    return new RunOptions(mode, overwrite, deleteExtra, resume, keys != null, pipeline.limits());
  }
}
