package dev.slipway.local.daemon;

import dev.slipway.core.text.Sha256;
import dev.slipway.local.Launch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells whether a process that runs is the one that a launch would start now. */
final class Fingerprint {
  private static final Pattern FILE_FLAG = Pattern.compile("--[\\w-]+=(/.*)");

  private Fingerprint() {}

  /** Covers the command, and the keys and kubeconfigs that it names as {@code --flag=FILE}. */
  static String of(Launch launch) {
    StringJoiner all = new StringJoiner("\0");
    for (String word : launch.command()) {
      all.add(word);
      Matcher flag = FILE_FLAG.matcher(word);
      if (flag.matches() && Files.isRegularFile(Path.of(flag.group(1)))) {
        try {
          all.add(Sha256.of(Files.readAllBytes(Path.of(flag.group(1)))));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return Sha256.of(all.toString());
  }
}
