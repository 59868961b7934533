package dev.sluice.cli;

import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The base of tests that need only sales of their own. They share one {@link Shop} until the last
 * test has run, so they stop none of its roles, and close any that they start.
 */
public abstract class SharedShop {
  protected static Shop shop;

  @RegisterExtension
  static final BeforeAllCallback OPEN =
      context ->
          shop =
              context
                  .getRoot()
                  .getStore(ExtensionContext.Namespace.GLOBAL)
                  .getOrComputeIfAbsent(Shop.class, key -> Shop.start(), Shop.class);
}
