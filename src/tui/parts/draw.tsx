import { stripVTControlCharacters } from "node:util";
import { Box, renderToString, Text } from "ink";
import { createElement, Fragment, type ReactNode } from "react";
import { clip, type Line, lineWidth, plain, quiet, type Span } from "./lines.ts";

export interface Pane {
  title: Line;
  /** At the other end of the upper border. */
  note?: string;
  lines: Line[];
  /** With its borders. */
  height: number;
  isActive?: boolean;
}

interface Column {
  width: number;
  panes: Pane[];
}

export interface Frame {
  width: number;
  header: Line[];
  columns: Column[];
  footer: Line[];
}

/** What a pane's borders and padding take. */
export const CHROME = { columns: 4, rows: 2 };

const COLOURS = { good: "green", busy: "cyan", attention: "yellow", bad: "red", accent: "blue", keyword: "magenta" };
const hasColour = !process.env.NO_COLOR;

export function draw({ width, header, columns, footer }: Frame, { isPlain = false } = {}): string[] {
  const text = renderToString(
    <Box flexDirection="column">
      <Lines lines={header} width={width} />
      <Box>
        {each(columns, (column) => (
          <Box flexDirection="column" width={column.width} flexShrink={0}>
            {each(column.panes, (pane) => (
              <PaneView pane={pane} width={column.width} />
            ))}
          </Box>
        ))}
      </Box>
      <Lines lines={footer} width={width} />
    </Box>,
    { columns: width },
  );
  return (isPlain ? stripVTControlCharacters(text) : text).split("\n");
}

function PaneView({ pane, width }: { pane: Pane; width: number }) {
  const { lines, height, isActive } = pane;
  return (
    <>
      <Lines lines={[upperBorder(pane, width)]} width={width} />
      <Box
        flexDirection="column"
        height={height - 1}
        paddingX={1}
        borderStyle="round"
        borderTop={false}
        borderDimColor={!isActive}
        borderColor={isActive && hasColour ? COLOURS.accent : undefined}
      >
        <Lines lines={lines.slice(0, height - CHROME.rows)} width={width - CHROME.columns} />
      </Box>
    </>
  );
}

function upperBorder({ title, note, isActive }: Pane, width: number): Line {
  const border = (text: string): Span => ({ text, tone: isActive ? "accent" : "quiet" });
  const end = note && note.length < width / 2 ? clip([quiet(` ${note} `)], width) : [];
  const start = [plain(" "), ...clip(title, width - lineWidth(end) - 7), plain(" ")];
  const rule = "─".repeat(Math.max(0, width - lineWidth(start) - lineWidth(end) - 4));
  return [border("╭─"), ...start, border(rule), ...end, border("─╮")];
}

function Lines({ lines, width }: { lines: Line[]; width: number }) {
  return each(lines, (line) => (
    <Box height={1} flexShrink={0}>
      <Text wrap="truncate">{each(clip(line, width), styled)}</Text>
    </Box>
  ));
}

function styled({ text, tone, isBold, isDim }: Span) {
  if (!tone && !isBold && !isDim) return text;
  const colour = hasColour && tone && tone !== "quiet" ? COLOURS[tone] : undefined;
  return (
    <Text color={colour} dimColor={(tone === "quiet" || isDim) && !isBold} bold={isBold}>
      {text}
    </Text>
  );
}

/** Every frame is rendered afresh, so its parts need no keys. */
function each<Item>(items: Item[], render: (item: Item) => ReactNode): ReactNode {
  return createElement(Fragment, null, ...items.map(render));
}
