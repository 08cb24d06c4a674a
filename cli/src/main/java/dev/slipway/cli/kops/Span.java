package dev.slipway.cli.kops;

import dev.slipway.core.text.Spans;
import java.time.Duration;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's span of time. */
final class Span implements ITypeConverter<Duration> {
  /** For {@code --admin[=SPAN]}, which must not take the next word: that is the cluster's name. */
  static final class OnlyAttached implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // The parser's own type.
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
      if (!"=".equals(info.get("separator"))) {
        words.push(ADMIN);
      }
      return false;
    }
  }

  static final String ADMIN = "18h";

  @Override
  public Duration convert(String text) {
    return Spans.parse(text)
        .orElseThrow(() -> new TypeConversionException("write a span of time like 90s or 1h30m"));
  }
}
