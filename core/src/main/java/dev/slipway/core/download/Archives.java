package dev.slipway.core.download;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.state.AtomicFiles;
import dev.slipway.core.text.Reasons;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/**
 * Takes programs out of {@code .tar.gz} and {@code .zip} files. The caller names every file that is
 * written, so no name or link in an archive can lead anywhere else.
 */
public final class Archives {
  private static final long LARGEST_ENTRY = 2L << 30;

  private final Map<String, Path> missing;

  private Archives(Map<String, Path> wanted) {
    missing = new TreeMap<>(wanted);
  }

  /**
   * Writes each wanted entry to its path, atomically and executable by its owner.
   *
   * @param wanted by the name in the archive, without any leading {@code ./}
   * @throws Failure if one is not in the archive as a regular file
   */
  public static void extract(Path archive, Map<String, Path> wanted) {
    Archives extraction = new Archives(wanted);
    try {
      if (archive.toString().endsWith(".zip")) {
        extraction.fromZip(archive);
      } else {
        extraction.fromTar(archive);
      }
    } catch (IOException e) {
      throw failure(archive, Reasons.of(e));
    }
    if (!extraction.missing.isEmpty()) {
      throw failure(archive, "it has no file " + String.join(", ", extraction.missing.keySet()));
    }
  }

  /**
   * The regular files below a folder of a {@code .tar.gz}, by their paths within that folder.
   *
   * @param folder below the archive's one top folder; "" for that itself
   */
  public static Map<String, byte[]> read(Path archive, String folder) {
    String start = folder.isEmpty() ? "" : folder + "/";
    Map<String, byte[]> files = new TreeMap<>();
    try (InputStream file = new BufferedInputStream(Files.newInputStream(archive));
        TarArchiveInputStream tar = new TarArchiveInputStream(new GZIPInputStream(file))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        String path = entry.getName().substring(entry.getName().indexOf('/') + 1);
        if (isRegular(entry) && path.startsWith(start)) {
          files.put(path.substring(start.length()), tar.readAllBytes());
        }
      }
    } catch (IOException e) {
      throw failure(archive, Reasons.of(e));
    }
    if (files.isEmpty()) {
      throw failure(archive, "it has no folder " + folder);
    }
    return files;
  }

  /** Writes files, by their paths, into a {@code .tar.gz} below one top folder. */
  public static void pack(Path archive, String top, Map<String, byte[]> files) throws IOException {
    AtomicFiles.write(
        archive,
        out -> {
          GZIPOutputStream packed = new GZIPOutputStream(out);
          TarArchiveOutputStream tar = new TarArchiveOutputStream(packed);
          tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
          for (Map.Entry<String, byte[]> file : files.entrySet()) {
            TarArchiveEntry entry = new TarArchiveEntry(top + "/" + file.getKey());
            entry.setSize(file.getValue().length);
            tar.putArchiveEntry(entry);
            tar.write(file.getValue());
            tar.closeArchiveEntry();
          }
          tar.finish();
          packed.finish();
        });
  }

  private static boolean isRegular(TarArchiveEntry entry) {
    return entry.getLinkFlag() == TarArchiveEntry.LF_NORMAL
        || entry.getLinkFlag() == TarArchiveEntry.LF_OLDNORM;
  }

  private void fromTar(Path archive) throws IOException {
    try (InputStream file = new BufferedInputStream(Files.newInputStream(archive));
        TarArchiveInputStream tar = new TarArchiveInputStream(new GZIPInputStream(file))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        if (isRegular(entry)) {
          offer(entry.getName(), tar);
        }
        if (missing.isEmpty()) {
          return;
        }
      }
    }
  }

  private void fromZip(Path archive) throws IOException {
    try (ZipFile zip = ZipFile.builder().setPath(archive).get()) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        if (!entry.isDirectory() && !entry.isUnixSymlink()) {
          try (InputStream content = zip.getInputStream(entry)) {
            offer(entry.getName(), content);
          }
        }
      }
    }
  }

  private void offer(String name, InputStream content) throws IOException {
    Path target = missing.remove(name.replaceFirst("^\\./", ""));
    if (target == null) {
      return;
    }
    AtomicFiles.writeExecutable(
        target,
        out -> {
          byte[] buffer = new byte[1 << 16];
          long copied = 0;
          for (int count = content.read(buffer); count >= 0; count = content.read(buffer)) {
            copied += count;
            if (copied > LARGEST_ENTRY) {
              throw new IOException(name + " is larger than " + (LARGEST_ENTRY >> 30) + " GiB");
            }
            out.write(buffer, 0, count);
          }
        });
  }

  private static Failure failure(Path archive, String why) {
    return new Failure(
        Finding.error(
            "archive-unusable",
            archive.toString(),
            "Cannot unpack " + archive + ": " + why + ".",
            "Check the free disk space, and that any mirror holds the maker's own archive."));
  }
}
