package dev.ora2cass.pipeline;

import dev.ora2cass.model.Failure;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.beam.sdk.io.FileSystems;
import org.apache.beam.sdk.io.fs.EmptyMatchTreatment;
import org.apache.beam.sdk.io.fs.MatchResult;
import org.apache.beam.sdk.io.fs.MoveOptions;
import org.apache.beam.sdk.io.fs.ResourceId;
import org.apache.beam.sdk.util.MimeTypes;
import org.apache.commons.io.FileUtils;
import org.slf4j.LoggerFactory;

/** A folder on any file system that Beam supports. It is made when its first file is. */
public record Folder(String path) implements Storage, Serializable {
  /** A local path is made absolute, since workers have other working directories. */
  public static Folder of(String path) {
    String plain = path.replaceFirst("(?i)^file://(?=/)", "");
    return new Folder(
        plain.contains("://")
            ? plain.replaceAll("/+$", "")
            : Path.of(plain).toAbsolutePath().normalize().toString());
  }

  public Folder child(String name) {
    return new Folder(pathOf(name));
  }

  public String pathOf(String name) {
    return path + "/" + name;
  }

  private ResourceId file(String name) {
    try {
      return FileSystems.matchNewResource(pathOf(name), false);
    } catch (IllegalArgumentException e) {
      throw Failure.mistake(
          "Cannot use "
              + path
              + ": "
              + e.getMessage()
              + ". Use a mounted folder, or add Beam's module for that file system to the build.");
    }
  }

  @Override
  public OutputStream create(String name) {
    try {
      return Channels.newOutputStream(FileSystems.create(file(name), MimeTypes.BINARY));
    } catch (IOException e) {
      throw Failure.stopped("Cannot write " + pathOf(name) + ": " + e.getMessage(), e);
    }
  }

  @Override
  public InputStream open(String name) {
    try {
      return Channels.newInputStream(FileSystems.open(file(name)));
    } catch (IOException e) {
      throw Failure.stopped("Cannot read " + pathOf(name) + ": " + e.getMessage(), e);
    }
  }

  /** A small file, which appears whole or not at all, even if this process dies. */
  void write(String name, byte[] bytes) {
    String draft = UUID.randomUUID() + ".draft";
    try {
      try (OutputStream out = create(draft)) {
        out.write(bytes);
      }
      FileSystems.rename(List.of(file(draft)), List.of(file(name)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Finds out now, and not at the end of a long run, whether files can be made here. */
  public void checkWritable() {
    try {
      write("probe", new byte[0]);
    } catch (Failure | UncheckedIOException e) {
      throw Failure.mistake(e.getMessage() + "\nChoose a folder that can be written to.");
    }
  }

  public boolean has(String name) {
    try {
      FileSystems.open(file(name)).close();
      return true;
    } catch (FileNotFoundException | NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      throw Failure.stopped("Cannot read " + pathOf(name) + ": " + e.getMessage(), e);
    }
  }

  /** Moves a file to another folder of the same file system, in place of any of its name. */
  public void move(String name, Folder to) {
    move(name, to, name);
  }

  public void rename(String name, String newName) {
    move(name, this, newName);
  }

  private void move(String name, Folder to, String newName) {
    try {
      FileSystems.rename(List.of(file(name)), List.of(to.file(newName)));
    } catch (IOException e) {
      throw Failure.stopped("Cannot write " + to.pathOf(newName) + ": " + e.getMessage(), e);
    }
  }

  /** Deletes a file, if it is there. */
  public void remove(String name) {
    try {
      FileSystems.delete(List.of(file(name)), MoveOptions.StandardMoveOptions.IGNORE_MISSING_FILES);
    } catch (IOException e) {
      throw Failure.mistake(
          "Cannot replace "
              + pathOf(name)
              + ": "
              + e.getMessage()
              + "\nChoose a folder that can be written to.");
    }
  }

  /** A small file, if it is there. */
  Optional<byte[]> read(String name) {
    try (InputStream in = Channels.newInputStream(FileSystems.open(file(name)))) {
      return Optional.of(in.readAllBytes());
    } catch (FileNotFoundException | NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes the folder and its files. What is left of it is no reason to fail a command. */
  public void delete() {
    if (!path.contains("://")) {
      FileUtils.deleteQuietly(new File(path));
      return;
    }
    try {
      FileSystems.delete(
          FileSystems.match(pathOf("*"), EmptyMatchTreatment.ALLOW).metadata().stream()
              .map(MatchResult.Metadata::resourceId)
              .toList());
    } catch (IOException | IllegalArgumentException e) {
      LoggerFactory.getLogger(Folder.class).warn("Cannot delete {}", path, e);
    }
  }
}
