import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { CodeActionRequest, LanguageClient } from "vscode-languageclient/node";
import { resolveProgram, whyUnusable } from "./program";

const documentSelector = ["cuda-cpp", "cuda", "cpp", "c"].map((language) => ({
  scheme: "file",
  language,
}));

let client: LanguageClient | undefined;
// Starts and stops take turns, so that two quick changes of a setting leave one server.
let lastTurn: Promise<void> = Promise.resolve();

export function activate(context: vscode.ExtensionContext): Promise<void> {
  const outputChannel = vscode.window.createOutputChannel("cutidy");
  const restart = (): Promise<void> => inTurn(() => stop().then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("cutidy.restart", restart),
    vscode.commands.registerCommand("cutidy.fixAll", fixActiveEditor),
    vscode.workspace.onWillSaveTextDocument(fixOnSave),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["cutidy.path", "cutidy.arguments"].some((name) => change.affectsConfiguration(name))) {
        void restart();
      }
    }),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return inTurn(stop);
}

function inTurn(step: () => Promise<void>): Promise<void> {
  lastTurn = lastTurn.then(step, step);
  return lastTurn;
}

async function start(outputChannel: vscode.OutputChannel): Promise<void> {
  const settings = vscode.workspace.getConfiguration("cutidy");
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
  const command = resolveProgram(settings.get("path", ""), folder);
  const options = settings.get<string[]>("arguments", []);
  const problem = await whyUnusable(command, options, folder);
  if (problem !== undefined) {
    outputChannel.appendLine(problem);
    void offerSettings(problem);
    return;
  }
  const server = { command, args: ["server", ...options] };
  client = new LanguageClient("cutidy", "cutidy", server, { documentSelector, outputChannel });
  await client.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  // A server that does not answer is killed, and the client has logged why.
  await running?.dispose().catch(() => undefined);
}

async function offerSettings(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "cutidy.");
  }
}

/** None if the document changes while they are worked out. */
async function safeFixes(document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
  const server = client;
  if (!server?.isRunning() || !vscode.languages.match(documentSelector, document)) {
    return [];
  }
  const version = document.version;
  const top = { line: 0, character: 0 };
  const actions = await server
    .sendRequest(CodeActionRequest.type, {
      textDocument: server.code2ProtocolConverter.asTextDocumentIdentifier(document),
      range: { start: top, end: top },
      context: { diagnostics: [], only: ["source.fixAll.cutidy"] },
    })
    .catch((error: unknown) => server.error("The safe fixes are not available.", error, false));
  const action = actions?.[0];
  if (!action || !("edit" in action) || !action.edit) {
    return [];
  }
  const edit = await server.protocol2CodeConverter.asWorkspaceEdit(action.edit);
  return document.version === version ? edit.get(document.uri) : [];
}

/** Whether the document was changed. */
async function apply(document: vscode.TextDocument, edits: vscode.TextEdit[]): Promise<boolean> {
  const change = new vscode.WorkspaceEdit();
  change.set(document.uri, edits);
  return edits.length > 0 && vscode.workspace.applyEdit(change);
}

async function fixActiveEditor(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || !(await apply(document, await safeFixes(document)))) {
    vscode.window.setStatusBarMessage("cutidy has no safe fix for this file.", 5000);
  }
}

/** VS Code holds a save back only briefly, so fixes that take longer get a save of their own. */
async function editsForSave(document: vscode.TextDocument): Promise<vscode.TextEdit[]> {
  const fixes = safeFixes(document);
  const inTime = await Promise.race([fixes, setTimeout(1000, undefined)]);
  if (inTime === undefined) {
    void fixes.then(async (late) => (await apply(document, late)) && document.save());
  }
  return inTime ?? [];
}

function fixOnSave(event: vscode.TextDocumentWillSaveEvent): void {
  // A save after a delay comes in the middle of typing.
  if (
    event.reason !== vscode.TextDocumentSaveReason.AfterDelay &&
    vscode.workspace.getConfiguration("cutidy", event.document).get("fixOnSave", false)
  ) {
    event.waitUntil(editsForSave(event.document));
  }
}
