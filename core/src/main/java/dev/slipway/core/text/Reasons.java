package dev.slipway.core.text;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** Why an operation on a file failed, in words for a user. */
public final class Reasons {
  private Reasons() {}

  /** A clause to follow a colon. The JDK's own message is often the bare path. */
  public static String of(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> "it does not exist";
      case AccessDeniedException _ -> "permission is denied";
      case FileAlreadyExistsException taken -> taken.getFile() + " is in the way";
      case FileSystemException other when other.getReason() != null -> other.getReason();
      default -> Objects.toString(e.getMessage(), e.getClass().getSimpleName());
    };
  }
}
