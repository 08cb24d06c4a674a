package dev.slipway.core.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.finding.Position;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Reasons;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.scanner.StreamReader;
import tools.jackson.core.JacksonException;

/** Turns files, as editors and shells save them, into text that the parser takes. */
final class SourceText {
  private static final String ENCODING = "yaml-encoding";

  /** Files joined with {@code cat} have a byte order mark before each document. */
  private static final Pattern BYTE_ORDER_MARK =
      Pattern.compile("^\uFEFF", Pattern.MULTILINE | Pattern.UNIX_LINES);

  private static final Pattern JSON_START = Pattern.compile("\\s*[\\[{]");

  private SourceText() {}

  static String of(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(Limits.SIZE + 1);
      if (bytes.length > Limits.SIZE) {
        throw new Failure(Problems.tooLarge(file.toString()));
      }
      return decode(file.toString(), bytes);
    } catch (IOException e) {
      throw new Failure(
          Finding.error(
              "file-unreadable",
              file.toString(),
              "Cannot read " + file + ": " + Reasons.of(e) + ".",
              "Check the path and its permissions."),
          e);
    }
  }

  static String prepared(String name, String text) {
    if (text.length() > Limits.SIZE) {
      throw new Failure(Problems.tooLarge(name));
    }
    String plain =
        BYTE_ORDER_MARK.matcher(text).replaceAll("").replace("\r\n", "\n").replace('\r', '\n');
    for (int at = 0; at < plain.length(); at = plain.offsetByCodePoints(at, 1)) {
      if (!StreamReader.isPrintable(plain.codePointAt(at))) {
        throw new Failure(
            Problems.at(
                after(name, plain.substring(0, at)),
                ENCODING,
                "There is a control character, which YAML does not allow.",
                "Remove it, or write it as an escape in double quotes."));
      }
    }
    // JSON may be indented with tabs, and has none anywhere else.
    return plain.contains("\t") && isJson(plain) ? plain.replace('\t', ' ') : plain;
  }

  private static boolean isJson(String text) {
    try {
      return JSON_START.matcher(text).lookingAt() && Json.parse(text).isContainer();
    } catch (JacksonException _) {
      return false;
    }
  }

  private static String decode(String name, byte[] bytes) {
    Charset charset = charsetOf(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    boolean broken = charset.newDecoder().decode(ByteBuffer.wrap(bytes), text, true).isError();
    String decoded = text.flip().toString();
    if (broken) {
      throw new Failure(
          Problems.at(
              after(name, decoded),
              ENCODING,
              "The text is not valid " + charset + ".",
              "Save the file as UTF-8."));
    }
    return decoded;
  }

  /** UTF-16 shows in its byte order mark, or else in the zero half of a first ASCII character. */
  private static Charset charsetOf(byte[] bytes) {
    if (bytes.length < 2) {
      return UTF_8;
    }
    int first = ByteBuffer.wrap(bytes).getChar();
    if (first == 0xFEFF || bytes[0] == 0) {
      return StandardCharsets.UTF_16BE;
    }
    return first == 0xFFFE || bytes[1] == 0 ? StandardCharsets.UTF_16LE : UTF_8;
  }

  private static Position after(String name, String text) {
    return new Position(name, 1 + (int) text.chars().filter(c -> c == '\n').count());
  }
}
