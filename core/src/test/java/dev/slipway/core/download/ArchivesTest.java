package dev.slipway.core.download;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.slipway.core.finding.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchivesTest {
  private static final List<String> NAMES = List.of("../outside", "./bin/tool", "bin/other");

  @TempDir Path folder;

  private Path tar() throws IOException {
    Path file = folder.resolve("a.tgz");
    try (var tar = new TarArchiveOutputStream(new GZIPOutputStream(Files.newOutputStream(file)))) {
      TarArchiveEntry link = new TarArchiveEntry("link", TarArchiveEntry.LF_SYMLINK);
      link.setLinkName("bin/tool");
      tar.putArchiveEntry(link);
      tar.closeArchiveEntry();
      for (String name : NAMES) {
        TarArchiveEntry entry = new TarArchiveEntry(name);
        entry.setSize(name.length());
        tar.putArchiveEntry(entry);
        tar.write(name.getBytes(UTF_8));
        tar.closeArchiveEntry();
      }
    }
    return file;
  }

  private Path zip() throws IOException {
    Path file = folder.resolve("a.zip");
    try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (String name : NAMES) {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(name.getBytes(UTF_8));
      }
    }
    return file;
  }

  @Test
  void writesTheNamedFilesAndNoOthers() throws IOException {
    for (Path archive : List.of(tar(), zip())) {
      Path tool = folder.resolve("out/tool");
      Archives.extract(archive, Map.of("bin/tool", tool));

      assertThat(tool).hasContent("./bin/tool").isExecutable();
      assertThat(folder.toFile().list()).containsOnly("a.tgz", "a.zip", "out");
      assertThat(folder.resolve("out").toFile().list()).containsOnly("tool");
      Files.delete(tool);
    }
  }

  @Test
  void saysWhatIsMissingOrBroken() throws IOException {
    Path out = folder.resolve("out");
    Path page = Files.writeString(folder.resolve("page.tar.gz"), "<html>");

    assertThatThrownBy(() -> Archives.extract(tar(), Map.of("link", out, "absent", out)))
        .hasMessageEndingWith("it has no file absent, link.");
    assertThatThrownBy(() -> Archives.extract(page, Map.of("a", out))).isInstanceOf(Failure.class);
    assertThat(out).doesNotExist();
  }
}
