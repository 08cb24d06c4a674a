package dev.slipway.core.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.Set;

/** Files that appear whole or not at all, outlast a power cut, and are never open to others. */
public final class AtomicFiles {
  /** Writes a file's content. If it throws, nothing has changed. */
  @FunctionalInterface
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  private static final String DRAFT = ".draft-";

  private AtomicFiles() {}

  /** Makes or replaces a file, with mode 0600. */
  public static void write(Path file, Content content) throws IOException {
    replace(file, "rw-------", content);
  }

  /** As {@link #write}, and leaves alone a file that holds the text already. */
  public static void writeText(Path file, String text) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    if (!Files.exists(file) || !Arrays.equals(Files.readAllBytes(file), bytes)) {
      write(file, out -> out.write(bytes));
    }
  }

  /** Makes or replaces a program, with mode 0700. */
  public static void writeExecutable(Path file, Content content) throws IOException {
    replace(file, "rwx------", content);
  }

  /** Makes a folder and its missing parents, with mode 0700. Those that exist stay as they are. */
  public static void createFolders(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent != null && !Files.isDirectory(folder)) {
      createFolders(parent);
      Files.createDirectories(folder, mode("rwx------"));
      sync(parent);
    }
  }

  /** Whether this is a file still being written, or left by a crash. */
  public static boolean isDraft(Path file) {
    return String.valueOf(file.getFileName()).startsWith(DRAFT);
  }

  static FileAttribute<Set<PosixFilePermission>> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  static void sync(Path fileOrFolder) throws IOException {
    try (FileChannel channel = FileChannel.open(fileOrFolder)) {
      channel.force(true);
    }
  }

  private static void replace(Path file, String permissions, Content content) throws IOException {
    Path folder = requireNonNull(file.toAbsolutePath().getParent());
    createFolders(folder);
    Path draft = Files.createTempFile(folder, DRAFT, "", mode(permissions));
    try {
      try (OutputStream out = Files.newOutputStream(draft)) {
        content.writeTo(out);
      }
      sync(draft);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      sync(folder);
    } finally {
      Files.deleteIfExists(draft);
    }
  }
}
