package dev.slipway.cli.manual;

import dev.slipway.cli.manual.Bytecode.Method;
import dev.slipway.cli.manual.Bytecode.Site;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * The texts that a parameter can be given, traced back through callers, fields, results and
 * concatenations. It errs towards too many: no path is ruled out by its conditions.
 */
final class Texts {
  /** Stands for a text, or a part of one, that is known only when the program runs. */
  static final String UNKNOWN = "*";

  record Text(String value, Site origin) {}

  private final Bytecode program;
  private final Predicate<Site> known;
  private final Set<Site> open = new HashSet<>();

  /** A trace ends with no text at a site that is {@code known} to the caller. */
  Texts(Bytecode program, Predicate<Site> known) {
    this.program = program;
    this.known = known;
  }

  /** Parameters count from 0, which for an instance's method is the instance. */
  List<Text> givenTo(Method method, int position) {
    return from(List.of(new Site(method, new VarInsnNode(Opcodes.ALOAD, position))));
  }

  private List<Text> from(List<Site> sites) {
    List<Text> texts = new ArrayList<>();
    Set<Site> seen = new HashSet<>();
    Deque<Site> pending = new ArrayDeque<>(sites);
    while (!pending.isEmpty()) {
      Site site = pending.pop();
      if (!seen.add(site) || known.test(site)) {
        continue;
      }
      switch (site.instruction()) {
        case LdcInsnNode constant -> texts.add(new Text(constant.cst.toString(), site));
        case InvokeDynamicInsnNode joined when joined.name.equals("makeConcatWithConstants") ->
            joined(site, joined).forEach(value -> texts.add(new Text(value, site)));
        default ->
            earlier(site)
                .ifPresentOrElse(pending::addAll, () -> texts.add(new Text(UNKNOWN, site)));
      }
    }
    return texts;
  }

  /** Where the value that an instruction yields was before. Empty if that cannot be told. */
  private Optional<List<Site>> earlier(Site site) {
    return switch (site.instruction()) {
      case VarInsnNode parameter -> Optional.of(arguments(site.method(), parameter.var));
      case FieldInsnNode field ->
          Optional.of(
                  program.writesOf(field).stream()
                      .flatMap(write -> program.operand(write, 0).stream())
                      .toList())
              .filter(values -> !values.isEmpty());
      case MethodInsnNode call ->
          program.method(call.owner, call.name, call.desc).flatMap(this::results);
      default ->
          site.instruction().getOpcode() == Opcodes.ACONST_NULL
              ? Optional.of(List.of())
              : Optional.empty();
    };
  }

  private List<Site> arguments(Method method, int position) {
    boolean isStatic = (method.code().access & Opcodes.ACC_STATIC) != 0;
    int count = Type.getArgumentCount(method.code().desc) + (isStatic ? 0 : 1);
    List<Site> arguments = new ArrayList<>();
    for (Site use : program.usesOf(method)) {
      // A lambda's first parameters are those that it captures. Its caller is not known.
      int given =
          use.instruction() instanceof InvokeDynamicInsnNode lambda
              ? Type.getArgumentCount(lambda.desc)
              : count;
      arguments.addAll(
          position < given ? program.operand(use, given - 1 - position) : List.of(use));
    }
    return arguments;
  }

  private Optional<List<Site>> results(Method method) {

    List<Site> results = new ArrayList<>();
    for (Method body : program.family(method)) {
      for (var instruction : body.code().instructions) {
        if (instruction.getOpcode() == Opcodes.ARETURN) {
          results.addAll(program.operand(new Site(body, instruction), 0));
        }
      }
    }
    return results.isEmpty() ? Optional.empty() : Optional.of(results);
  }

  private List<String> joined(Site site, InvokeDynamicInsnNode concatenation) {
    if (!open.add(site)) {
      return List.of(UNKNOWN);
    }
    String[] between = concatenation.bsmArgs[0].toString().split("\u0001", -1);
    List<String> values = List.of(between[0]);
    for (int i = 1; i < between.length; i++) {
      String after = between[i];
      List<String> parts =
          from(program.operand(site, between.length - 1 - i)).stream()
              .map(Text::value)
              .distinct()
              .toList();
      List<String> choices = parts.contains(UNKNOWN) ? List.of(UNKNOWN) : parts;
      values =
          values.stream()
              .flatMap(before -> choices.stream().map(part -> before + part + after))
              .toList();
    }
    open.remove(site);
    return values;
  }
}
