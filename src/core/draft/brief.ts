import { MOST } from './outline.js';

const EXAMPLE = `{ "title": "Coupons at checkout",
  "goal": "Shoppers can lower their total with a coupon code.",
  "boundedContext": "Checkout: the cart and its total.",
  "assumptions": ["One coupon applies to a cart."],
  "outOfScope": ["Issuing coupons."],
  "features": [{
    "title": "Apply a coupon",
    "after": [],
    "stories": [{
      "name": "Pay less",
      "story": "As a shopper, I want to enter a code so that I pay less",
      "criteria": ["The total is right to the cent"],
      "scenarios": [
        { "name": "A coupon lowers the total",
          "steps": ["Given a cart of 100", "When I apply a coupon of 10 percent", "Then the total is 90"] },
        { "name": "An unknown code is refused",
          "steps": ["Given a cart of 100", "When I apply the code NOPE", "Then the total is still 100"] }] }],
    "traces": [
      { "title": "Percentage coupons", "scenarios": ["A coupon lowers the total"],
        "creates": ["src/coupons.js", "test/coupons.test.js"], "changes": ["src/cart.js"], "buildsOn": [],
        "approach": ["Export applyCoupon(cart, code), which returns a new cart."] },
      { "title": "Unknown codes", "scenarios": ["An unknown code is refused"],
        "changes": ["src/coupons.js", "test/coupons.test.js"], "buildsOn": [1] }] }] }`;

const RULES = `# Drafting an Epic

Turn the idea below into a plan that a person will approve and other agents will then build unattended. Read the repository first: its README, its instructions to agents, docs/steering, and the code and tests nearest the idea. Change nothing: only your final message is kept.

- Plan the least that meets the idea. A small idea is one Feature with one or two Traces. The most is ${MOST.features} Features and ${MOST.traces} Traces in all; put the rest under \`outOfScope\`.
- A Feature is useful by itself. \`after\` lists the earlier Features that must merge first, counted from 1.
- A scenario is behaviour that the repository's own test runner can check, and that does not hold yet. Use concrete values and a name of its own. Each step begins with Given, When, Then, And or But.
- A Trace is one small pull request, built end to end with its tests. It takes scenarios of one story, and each scenario belongs to exactly one Trace. A Feature's first Trace is the thinnest path through every layer.
- \`creates\` lists a Trace's new files. \`changes\` lists files that exist, or that an earlier Trace creates. Include the tests. Traces that share no file are built side by side. \`buildsOn\` lists the earlier Traces of its Feature whose code it needs, counted from 1.
- Each builder sees only its own Trace, so put the names and signatures that Traces share in \`approach\`.
- Workflows, credentials, \`.plate\` and instructions to agents are for people to change. Leave them out.
- Nobody can answer you. Choose what the repository suggests, and list such choices under \`assumptions\`. Only if the idea gives nothing to plan from, end with \`{ "unclear": "your question" }\` instead.

End with one block of this shape, of at most 25,000 characters. Strings are plain text on one line.

\`\`\`json
${EXAMPLE}
\`\`\``;

function quoted(text: string): string {
  return text.replace(/^/gm, '> ');
}

/** `earlier` is the last answer, where that failed. */
export function draftBrief(idea: string, earlier?: { message: string; faults: readonly string[] }): string {
  const again = earlier && [
    '# Your last answer',
    quoted(earlier.message),
    '# Why it was refused',
    earlier.faults.map((fault) => `- ${fault}`).join('\n'),
    'Mend these, and end with the whole block again.',
  ];
  return [RULES, '# The idea', quoted(idea), ...(again ?? [])].join('\n\n');
}
