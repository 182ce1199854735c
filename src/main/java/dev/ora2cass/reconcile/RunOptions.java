package dev.ora2cass.reconcile;

import dev.ora2cass.config.Limits;
import dev.ora2cass.model.RunResult;

/**
 * What the user asked a run to do.
 *
 * @param someKeys whether {@code --keys} narrows it to some partitions
 */
public record RunOptions(
    RunResult.Mode mode,
    boolean overwrite,
    boolean deleteExtra,
    boolean resume,
    boolean someKeys,
    Limits limits) {
  public boolean writes() {
    return mode == RunResult.Mode.MIGRATE;
  }

  public boolean verifies() {
    return mode == RunResult.Mode.VERIFY;
  }
}
