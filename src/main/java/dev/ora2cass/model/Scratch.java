package dev.ora2cass.model;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/**
 * Frames in a temporary file that has no name once it is open, so that not even a kill leaves it.
 */
public final class Scratch implements AutoCloseable {
  private final FileChannel file;

  public Scratch() {
    try {
      file =
          FileChannel.open(
              Files.createTempFile("ora2cass-", ".rows"), READ, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The file is written once, and this must be closed before it is read. */
  public Frames.Out write() {
    return new Frames.Out(CloseShieldOutputStream.wrap(Channels.newOutputStream(file)));
  }

  /** Reads from the start, which ends any earlier cursor. */
  public <T> Cursor<T> read(Function<byte[], T> decode) {
    try {
      return Frames.read(
          CloseShieldInputStream.wrap(Channels.newInputStream(file.position(0))), decode);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(file);
  }
}
