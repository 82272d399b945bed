package main

// typescriptScript lists named functions, methods and types, by TypeScript's
// compiler, which NODE_PATH must lead to. A variable or a property whose value
// is a function or a class counts. The methods of an object literal count where
// the object has a name or is exported, and not where it is an argument.
const typescriptScript = `
const fs = require("fs"), ts = require("typescript");

const isCode = n => n && (ts.isArrowFunction(n) || ts.isFunctionExpression(n) || ts.isClassExpression(n));
const holdsCode = n =>
  (ts.isVariableDeclaration(n) || ts.isPropertyDeclaration(n) || ts.isPropertyAssignment(n)) && isCode(n.initializer);
const defines = n =>
  ts.isFunctionDeclaration(n) || ts.isClassDeclaration(n) || ts.isMethodDeclaration(n) || ts.isMethodSignature(n) ||
  ts.isAccessor(n) || ts.isConstructorDeclaration(n) || ts.isInterfaceDeclaration(n) ||
  ts.isTypeAliasDeclaration(n) || ts.isEnumDeclaration(n) || holdsCode(n);
const isAnonymous = n =>
  ts.isCallOrNewExpression(n) || ts.isArrayLiteralExpression(n) || ts.isJsxAttributes(n) ||
  ts.isTypeLiteralNode(n) && !ts.isTypeAliasDeclaration(n.parent);

for (const path of fs.readFileSync(0, "utf8").split("\n").filter(Boolean)) {
  const file = ts.createSourceFile(path, fs.readFileSync(path, "utf8"), ts.ScriptTarget.Latest, true);
  const line = at => file.getLineAndCharacterOfPosition(at).line + 1;
  const report = (n, name) => console.log(JSON.stringify({
    path, name: name ? name.text ?? name.getText() : "constructor", kind: ts.SyntaxKind[n.kind],
    line: line((name ?? n).getStart()), range: [line(n.getStart()), line(n.end)],
  }));
  const visit = n => {
    if (defines(n) && (n.name || ts.isConstructorDeclaration(n))) {
      report(n, n.name);
    } else if (ts.isBinaryExpression(n) && n.operatorToken.kind === ts.SyntaxKind.EqualsToken && isCode(n.right) &&
        ts.isPropertyAccessExpression(n.left) && n.left.getText() !== "module.exports") {
      report(n, n.left.name);
    }
    if (!ts.isFunctionLike(n) && !ts.isClassStaticBlockDeclaration(n) && !isAnonymous(n)) ts.forEachChild(n, visit);
  };
  if (file.parseDiagnostics.length) console.log(JSON.stringify({ path, kind: "` + rejected + `" }));
  else visit(file);
}
`
