// `.ci/run` installs the packages outside the checkout, and names their folder in NODE_PATH.
const js = require("@eslint/js");

module.exports = [
  js.configs.recommended,
  {
    languageOptions: { sourceType: "script" },
    rules: {
      // The page's scripts share one scope, which only tsc can see.
      "no-undef": "off",
      "no-unused-vars": ["error", { vars: "local" }],
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Students' text must stay text.",
        })),
      ],
    },
  },
];
