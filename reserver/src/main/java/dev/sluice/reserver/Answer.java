package dev.sluice.reserver;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;

/** A script's answer: a word that names the result, and then its values, numbered from 1. */
record Answer(List<?> values) {
  boolean is(String result) {
    return text(0).equals(result);
  }

  /** This answer, unless the gate was closed. */
  @CanIgnoreReturnValue
  Answer open() {
    if (is("closed")) {
      throw new Unavailable("the gate is closed");
    }
    return this;
  }

  byte[] bytes(int index) {
    return (byte[]) values.get(index);
  }

  String text(int index) {
    return new String(bytes(index), ISO_8859_1);
  }

  long number(int index) {
    return (Long) values.get(index);
  }

  /** Empty where the script said false. */
  <T> List<T> list(int index, Class<T> type) {
    return values.get(index) instanceof List<?> list
        ? list.stream().map(type::cast).toList()
        : List.of();
  }
}
