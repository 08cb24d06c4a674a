package dev.slipway.doctor.gather;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.text.Prose;
import dev.slipway.core.text.Reasons;
import dev.slipway.core.yaml.Document;
import dev.slipway.core.yaml.Yaml;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.gather.trees.Trees;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.databind.JsonNode;

/** Reads a file of JSON or YAML documents, between which kubectl may have put logs. */
final class DumpFile {
  private static final Pattern LOG_START =
      Pattern.compile("==== START logs for container (\\S+) of pod ([^\\s/]+)/(\\S+) ====");
  private static final String LOG_END = "==== END logs for container ";
  private static final Pattern NAME = Pattern.compile(".*\\.(json|ya?ml)(\\.gz)?|logs\\.txt");

  private final Path file;
  private final BufferedReader lines;

  /** The next line to be used; null at the end. */
  private @Nullable String line;

  private int lineNumber;

  private DumpFile(Path file, BufferedReader lines) {
    this.file = file;
    this.lines = lines;
  }

  /** The file itself, or those of a dump's folder, with each folder's files together. */
  static List<Path> at(Path path) {
    if (!Files.isDirectory(path)) {
      return List.of(path);
    }
    try (Stream<Path> all = Files.walk(path, 4, FileVisitOption.FOLLOW_LINKS)) {
      return all.filter(it -> NAME.matcher(String.valueOf(it.getFileName())).matches())
          .filter(
              it -> Files.isRegularFile(it) && !String.valueOf(it.getFileName()).startsWith("."))
          .sorted(
              Comparator.comparing((Path it) -> String.valueOf(it.getParent()))
                  .thenComparing(Path::toString))
          .toList();
    } catch (IOException e) {
      throw unreadable(path, e);
    } catch (UncheckedIOException e) {
      throw unreadable(path, requireNonNull(e.getCause()));
    }
  }

  /** Hands over each document, and the last lines of each log as they are. */
  static void read(
      Path file, Trees trees, Consumer<JsonNode> documents, Consumer<Evidence.Log> logs) {
    try (InputStream in = Files.newInputStream(file);
        BufferedReader text = open(in)) {
      DumpFile dump = new DumpFile(file, text);
      dump.advance();
      while (dump.line != null) {
        dump.readPart(dump.line, trees, documents, logs);
      }
    } catch (EOFException | ZipException _) {
      throw unusable(file, "its compressed data is damaged or cut short");
    } catch (IOException e) {
      throw unreadable(file, e);
    }
  }

  static Failure unusable(Path path, String why) {
    return new Failure(problem(path, why));
  }

  private static Finding problem(Path path, String why) {
    return Finding.error(
        "evidence-unusable",
        path.toString(),
        "Cannot diagnose " + path + ": " + why + ".",
        "Give what `slipway doctor --save FILE`, `kubectl cluster-info dump` or"
            + " `kubectl get -o json` wrote, whole and unchanged.");
  }

  private static Failure unreadable(Path path, IOException e) {
    return new Failure(
        Finding.error(
            "file-unreadable",
            path.toString(),
            "Cannot read " + path + ": " + Reasons.of(e) + ".",
            "Check the path and its permissions."),
        e);
  }

  /** Windows PowerShell writes what is redirected to a file as UTF-16. */
  private static BufferedReader open(InputStream raw) throws IOException {
    InputStream in = new BufferedInputStream(raw);
    if (firstTwoBytes(in) == 0x1f8b) {
      in = new BufferedInputStream(new GZIPInputStream(in, 1 << 16));
    }
    boolean wide = Set.of(0xfffe, 0xfeff).contains(firstTwoBytes(in));
    return new BufferedReader(new InputStreamReader(in, wide ? StandardCharsets.UTF_16 : UTF_8));
  }

  private static int firstTwoBytes(InputStream in) throws IOException {
    in.mark(2);
    int both = in.read() << 8 | in.read();
    in.reset();
    return both;
  }

  private void advance() throws IOException {
    String next = lines.readLine();
    line = next != null && next.startsWith("\uFEFF") ? next.substring(1) : next;
    lineNumber++;
  }

  private void readPart(
      String first, Trees trees, Consumer<JsonNode> documents, Consumer<Evidence.Log> logs)
      throws IOException {
    Matcher log = LOG_START.matcher(first);
    if (first.isBlank()) {
      advance();
    } else if (log.lookingAt()) {
      logs.accept(new Evidence.Log(log.group(2), log.group(3), log.group(1), false, readLog()));
    } else if (first.stripLeading().startsWith("{") || first.stripLeading().startsWith("[")) {
      readJson(trees, documents);
    } else {
      readYaml().forEach(document -> documents.accept(trees.adopt(document.root())));
    }
  }

  private String readLog() throws IOException {
    Deque<String> last = new ArrayDeque<>();
    for (advance(); line != null; advance()) {
      // The mark follows at once on a log that does not end its last line.
      int end = line.indexOf(LOG_END);
      last.add(end < 0 ? line : line.substring(0, end));
      if (end >= 0) {
        advance();
        break;
      }
      if (last.size() > LogTail.LINES) {
        last.removeFirst();
      }
    }
    return String.join("\n", last);
  }

  private void readJson(Trees trees, Consumer<JsonNode> documents) throws IOException {
    int before = lineNumber - 1;
    try (JsonParser parser = Trees.parser(new UpToLog())) {
      while (parser.nextToken() != null) {
        documents.accept(trees.read(parser));
      }
    } catch (JacksonIOException e) {
      throw e.getCause();
    } catch (JacksonException e) {
      // Its message quotes the document, which may hold secrets.
      int at = e.getLocation() == null ? lineNumber : before + e.getLocation().getLineNr();
      throw new Failure(
          problem(file, "its JSON is damaged or cut short at line " + at)
              .at(new Position(file.toString(), at)));
    }
  }

  /** One document at a time, since the limit of size is meant for files that people write. */
  private List<Document> readYaml() throws IOException {
    int before = lineNumber - 1;
    StringBuilder text = new StringBuilder();
    do {
      text.append(line).append('\n');
      advance();
    } while (line != null && !line.startsWith("---") && !atLog());
    try {
      return Yaml.read(file.toString(), text.toString());
    } catch (Failure e) {
      throw new Failure(
          problem(
              file,
              "the YAML document that starts at line %s is refused with %s"
                  .formatted(before + 1, Prose.quote(e.findings().getFirst().message()))),
          e);
    }
  }

  private boolean atLog() {
    return line != null && line.startsWith("====") && LOG_START.matcher(line).lookingAt();
  }

  /** The text from the current line up to the next log. */
  private final class UpToLog extends Reader {
    private int used;

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
      if (line == null || (used == 0 && atLog())) {
        return -1;
      }
      int count = Math.min(length, line.length() - used);
      line.getChars(used, used + count, buffer, offset);
      used += count;
      if (count < length) {
        buffer[offset + count++] = '\n';
        used = 0;
        advance();
      }
      return count;
    }

    @Override
    public void close() {}
  }
}
