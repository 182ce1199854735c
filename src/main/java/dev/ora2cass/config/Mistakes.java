package dev.ora2cass.config;

import dev.ora2cass.model.Exit;
import dev.ora2cass.model.Failure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Gathers mistakes, so that the user hears of them all at once. */
public final class Mistakes {
  private final Set<String> messages = new LinkedHashSet<>();

  private final Set<String> grants = new LinkedHashSet<>();

  public void add(Failure failure) {
    messages.add(failure.getMessage());
    grants.addAll(failure.grants());
  }

  /** The GRANT statements that would mend some of the mistakes. */
  public List<String> grants() {
    return List.copyOf(grants);
  }

  public void add(String message) {
    messages.add(message);
  }

  /** The result of a step, or nothing if it ends in a mistake. Other failures pass. */
  public <T> Optional<T> attempt(Supplier<T> step) {
    try {
      return Optional.of(step.get());
    } catch (Failure e) {
      if (e.exit() != Exit.MISTAKE) {
        throw e;
      }
      add(e);
      return Optional.empty();
    }
  }

  public List<String> messages() {
    return List.copyOf(messages);
  }

  public void refuseIfAny() {
    if (!messages.isEmpty()) {
      throw Failure.mistakes(messages());
    }
  }
}
